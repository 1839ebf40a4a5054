"""Teaching by example."""

from collections.abc import Mapping

from bot.slack.blocks import Block, Message, bold, bullets, code, paragraph


def help_message(leave_labels: list[str], commands: Mapping[str, str] | None = None) -> Message:
    """`commands` are the words of /hr that this person may use, and what each does."""
    listed = commands or {"help": "see the other commands"}
    blocks = [
        paragraph(bold("I book leave and answer questions from the handbook."), " Try something like:"),
        examples(leave_labels),
        paragraph("From anywhere in Slack:"),
        bullets([code(f"/hr {word}"), f" to {does}"] for word, does in listed.items()),
    ]
    return Message("What I can do", blocks)


def examples(leave_labels: list[str]) -> Block:
    said = [
        *(f"{label} 3 to 5 March, family trip" for label in leave_labels[:1]),
        "How much leave will I have on 1 August?",
        "Move my leave on the 3rd to the 10th",
        "How do I claim expenses?",
    ]
    return bullets([f"“{example}”"] for example in said)
