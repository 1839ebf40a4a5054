"""/hr tickets."""

import re

from bot.slack.blocks import Message, say
from bot.tickets.cards import ticket_rows, tickets_message
from graph.tickets import my_tickets, ticket_line, tickets_for_hr
from hrms.leave.account import load_account
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tickets.readers import Desk
from hrms.tickets.ticket import Refused, ticket_by_number

_REFERENCE = re.compile(r"(?:t-?)?([0-9]{1,9})", re.IGNORECASE)
_MOST_ROWS = 22  # of two blocks each, in a message of 50
_MOST_OWN_BESIDE_OTHERS = 4


def listing(sitting: Sitting, person: Person, wanted: str = "") -> Message:
    """Their tickets, or the one whose reference is `wanted`."""
    if wanted:
        return _one(Desk(sitting), person, wanted)
    account = load_account(sitting, person.id)
    for_hr = tickets_for_hr(sitting, account, _MOST_ROWS - _MOST_OWN_BESIDE_OTHERS)
    return tickets_message(my_tickets(sitting, account, _MOST_ROWS - len(for_hr.tickets)), for_hr)


def _one(desk: Desk, person: Person, wanted: str) -> Message:
    if (reference := _REFERENCE.fullmatch(wanted)) is None:
        return say("Write /hr tickets for the list, or /hr tickets T-12 for one ticket.")
    try:
        ticket, side = desk.admit(ticket_by_number(desk.sitting, int(reference[1])), person)
    except Refused as refused:
        return say(str(refused))
    return Message(ticket.reference, ticket_rows([ticket_line(desk, ticket, person)], side))
