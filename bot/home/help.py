"""Teaching by example."""

from collections.abc import Mapping, Sequence

from bot.home import controls
from bot.parts import SlashCommand
from bot.slack.blocks import Block, Message, bold, bullets, button, buttons, code, paragraph, small_print
from graph import lookups
from hrms.leave.account import Account
from hrms.people.directory import team_of
from hrms.record import Sitting

_WHO_I_AM = "I book leave, answer questions from the handbook, and put you in touch with HR."
_GROUPS = {"everyone": "From anywhere in Slack", "operators": "For HR and admins", "hr": "For HR"}
_FOR_A_MANAGER = (
    "Your team's requests arrive here with Approve and Deny.",
    "My Home tab lists all that waits for you, and shows the team's next two weeks.",
)


def request_button() -> Block:
    return button("Request time off", controls.REQUEST, "request", "primary")


def help_message(leave_labels: list[str]) -> Message:
    """For a greeting."""
    more = small_print("My Home tab has your balance and your leave. /hr help lists the commands.")
    return Message("What I can do", [*_examples(leave_labels), buttons(request_button()), more])


def welcome_message(leave_labels: list[str]) -> Message:
    return Message("Welcome", [paragraph(bold("Welcome!")), *help_message(leave_labels).blocks])


def command_help(sitting: Sitting, account: Account, commands: Mapping[str, SlashCommand]) -> Message:
    """Only what this person may use."""
    blocks = _examples(lookups.help_for(account).leave_labels)
    if _manages(sitting, account):
        blocks += [paragraph(bold("As a manager")), bullets([line] for line in _FOR_A_MANAGER)]
    for who, title in _GROUPS.items():
        theirs = {
            word: one for word, one in commands.items() if one.who == who and one.is_for(account.person)
        }
        listed = bullets([code(f"/hr {word}"), f" to {one.does}"] for word, one in theirs.items())
        blocks += [paragraph(bold(title)), listed] if theirs else []
    return Message("What I can do", blocks)


def examples_page(leave_labels: list[str]) -> list[Block]:
    return [
        *_examples(leave_labels, "In the Messages tab, try:"),
        small_print("/hr help lists the commands."),
    ]


def _examples(leave_labels: Sequence[str], invitation: str = "Try something like:") -> list[Block]:
    said = [
        *(f"{label} 3 to 5 March, family trip" for label in leave_labels[:1]),
        "Move my leave on the 3rd to the 10th",
        "How much leave will I have on 1 August?",
        "Who's out next week?",
        "How do I claim expenses?",
        "What was my net pay in October?",
        "My tickets",
    ]
    return [paragraph(bold(_WHO_I_AM), f" {invitation}"), bullets([f"“{example}”"] for example in said)]


def _manages(sitting: Sitting, account: Account) -> bool:
    today, me = account.today, account.person.id
    return any(
        one.terms_on(today).manager_id == me and one.is_employed_on(today) for one in team_of(sitting, me)
    )
