"""Claiming a ticket, replying to it and closing it. Each checks the person's right at that moment."""

from dataclasses import dataclass

from sqlalchemy import insert, select

from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tickets.readers import Desk, claimant
from hrms.tickets.tables import ticket_entries
from hrms.tickets.ticket import (
    Event,
    Refused,
    Side,
    Ticket,
    amend,
    check_words,
    find_ticket,
    issue_receipt,
    locked,
)


@dataclass(frozen=True)
class Turn:
    """One person's act on one ticket. A second turn with the same id does nothing."""

    id: str
    ticket_id: str
    person: Person
    side: Side  # the one that they mean to act on


def claim(sitting: Sitting, turn: Turn, *, taking_over: bool = False) -> None:
    if (ticket := _ticket_for(sitting, turn)) is None:
        return
    readers = Desk(sitting).readers(ticket)
    if turn.side != "hr":
        raise Refused("Only HR can claim a ticket.")
    if not ticket.is_open:
        raise Refused(f"{ticket.reference} is closed. A reply would reopen it.")
    holder = claimant(ticket, readers)
    if holder and holder.id == turn.person.id:
        return
    if holder and not taking_over:
        raise Refused(f"{holder.name} has already claimed {ticket.reference}.")
    amend(sitting, ticket, claimed_by=turn.person.id)
    _enter(sitting, ticket, turn, "claimed")


def reply(sitting: Sitting, turn: Turn, text: str, *, closing: bool = False) -> None:
    """It reopens a closed ticket. HR's claims one that nobody has."""
    if (ticket := _ticket_for(sitting, turn)) is None:
        return
    check_words(text)
    readers = Desk(sitting).readers(ticket)
    if turn.side == "hr":
        holder = claimant(ticket, readers) or turn.person
        amend(sitting, ticket, claimed_by=holder.id, waiting_since=None, is_chased=False)
    elif readers:  # writing again during a wait doesn't put its chase off
        amend(sitting, ticket, waiting_since=ticket.waiting_since or sitting.now)
    else:
        raise Refused(f"Nobody in HR can read {ticket.reference} now, so your reply was not sent.")
    amend(sitting, ticket, is_open=True, last_readers=[reader.id for reader in readers])
    _enter(sitting, ticket, turn, "answered" if turn.side == "hr" else "replied", text)
    if closing:  # the reply's announcement tells of both
        _close(sitting, ticket, Turn(f"{turn.id}:close", ticket.id, turn.person, turn.side), quiet=True)


def close(sitting: Sitting, turn: Turn) -> None:
    if (ticket := _ticket_for(sitting, turn)) and ticket.is_open:
        _close(sitting, ticket, turn)


def _close(sitting: Sitting, ticket: Ticket, turn: Turn, *, quiet: bool = False) -> None:
    amend(sitting, ticket, is_open=False, waiting_since=None, is_chased=False)
    _enter(sitting, ticket, turn, "resolved" if turn.side == "hr" else "closed", quiet=quiet)


def _ticket_for(sitting: Sitting, turn: Turn) -> Ticket | None:
    """Locked. None if the turn has been taken already."""
    found = find_ticket(sitting, turn.ticket_id)
    found = found and locked(sitting, found)
    if sitting.db.scalar(select(ticket_entries.c.id).where(ticket_entries.c.id == turn.id)):
        return None
    ticket, _ = Desk(sitting).admit(found, turn.person, turn.side)
    return ticket


def _enter(
    sitting: Sitting, ticket: Ticket, turn: Turn, kind: Event, text: str | None = None, *, quiet: bool = False
) -> None:
    row = {"id": turn.id, "ticket_id": ticket.id, "author_id": turn.person.id, "kind": kind, "text": text}
    sitting.db.execute(insert(ticket_entries), {**row, "recorded_at": sitting.now})
    issue_receipt(sitting, ticket, kind, by=turn.person.id, quiet=quiet)
