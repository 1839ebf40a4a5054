"""Writing to HR in confidence: the offer, its form, and the ticket as its readers see it."""

from bot.slack import controls
from bot.slack.blocks import Block, Message, bold, button, buttons, paragraph, quotation, say, small_print
from bot.slack.fields import choice, entered, field, modal, text_box, tidied
from graph.reading.reading import MOST_CHARACTERS
from graph.replies import TicketOffer
from hrms.people.person import Person
from hrms.tickets import Ticket
from hrms.wording import listed

_EVERYONE = "everyone"
_MOST_OPTIONS = 99
_NOBODY = "I have nobody in HR to pass this to, other than you or your manager, so nothing has been sent."
_EMERGENCY = "If anyone is in danger right now, call your local emergency number first."


def ticket_offer(offer: TicketOffer) -> Message:
    help_lines = [_EMERGENCY] if offer.is_urgent else []
    help_lines += [f"For urgent help: {offer.urgent_help}"] if offer.urgent_help else []
    blocks = [paragraph(bold("\n".join(help_lines)))] if help_lines else []
    if not offer.readers:
        return Message(
            "About your message", [*blocks, paragraph(_NOBODY, " Please speak to someone you trust.")]
        )
    instead = [button("Just ask the handbook", f"{controls.MEANT}.0", "question")]  # triage errs on this side
    promise = f" I can pass it in confidence to {listed(offer.readers, 'or')}. It won't go to your manager."
    return Message(
        "About your message",
        [
            *blocks,
            paragraph(bold("This is one for a person, not a bot."), promise),
            quotation(offer.text),
            small_print("Nothing has been sent. You can change the words and choose who reads them first."),
            buttons(
                button("Write to HR", controls.CONFIDE, "ticket", "primary"),
                *([] if offer.is_urgent else instead),
            ),
        ],
    )


def ticket_form(text: str, readers: list[Person]) -> Block:
    readers = readers[:_MOST_OPTIONS]
    names = {str(person.id): person.name for person in readers}
    options = {_EVERYONE: listed([*names.values()])} | names if len(readers) > 1 else names
    blocks = [
        field(
            "text",
            "Message",
            text_box(text, MOST_CHARACTERS, multiline=True),
            hint="It is sent with your name.",
        ),
        field("to", "Who may read it", choice("static_select", options, next(iter(options)))),
    ]
    return modal(controls.CONFIDE_FORM, "Write to HR", "Send", ",".join(names), blocks)


def read_ticket_form(view: Block) -> tuple[str, list[int]]:
    """The text, and the ids of its readers. "All" means those who were shown, and nobody newer."""
    values = entered(view)
    to = view["private_metadata"] if values["to"] == _EVERYONE else values["to"]
    return tidied(values["text"]), [int(person_id) for person_id in to.split(",")]


def ticket_for_hr(ticket: Ticket, writer: Person, readers: list[Person]) -> Message:
    opening = paragraph(bold(f"{writer.name} has written to HR in confidence"), f" ({writer.email})")
    footer = f"{ticket.reference} · It is for {_names(readers)} only. Please answer them directly."
    return Message("A confidential message", [opening, quotation(ticket.text), small_print(footer)])


def ticket_sent(ticket: Ticket, reached: list[Person]) -> Message:
    after = f"{ticket.reference} · Nobody else can see it. They will get in touch with you directly."
    return Message(
        "Your message was sent", [paragraph(bold(f"Sent to {_names(reached)}.")), small_print(after)]
    )


def ticket_not_delivered(ticket: Ticket, readers: list[Person]) -> Message:
    trouble = f"{ticket.reference} is saved, but I can't find {_names(readers)} in Slack."
    after = " I'll keep trying, but please contact them another way."
    return Message("Your message hasn't arrived", [paragraph(trouble, after)])


def nobody_to_confide_in() -> Message:
    return say("That was not delivered: I have no reader for it in HR now, other than you or your manager.")


def _names(people: list[Person]) -> str:
    return listed([person.name for person in people])
