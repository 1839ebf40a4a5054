"""Noticing that an open ticket's readers have changed, so that copies can be taken from those who were."""

from sqlalchemy import func, select

from hrms.record import Sitting
from hrms.tables import batches, policy_versions
from hrms.tickets.lists import OPEN
from hrms.tickets.readers import Desk
from hrms.tickets.ticket import Ticket, amend, issue_receipt, load_tickets, locked, select_tickets

_QUARTER_HOUR_SECONDS = 900  # midnight falls on one in every zone
_LATEST = select(*(select(func.max(table.c.id)).scalar_subquery() for table in (batches, policy_versions)))


def staffing_mark(sitting: Sitting) -> object:
    """Readers change only with a batch, a policy or the date. While this stays the same, so do they."""
    return *sitting.db.execute(_LATEST).one(), sitting.now.timestamp() // _QUARTER_HOUR_SECONDS


def outdated(sitting: Sitting) -> list[Ticket]:
    desk = Desk(sitting)
    return [ticket for ticket in load_tickets(sitting, select_tickets(OPEN)) if _changes(desk, ticket)]


def note_readers(sitting: Sitting, seen: Ticket) -> None:
    ticket = locked(sitting, seen)
    if changes := _changes(Desk(sitting), ticket):
        amend(sitting, ticket, **changes)
        issue_receipt(sitting, ticket, "readers_changed")


def _changes(desk: Desk, ticket: Ticket) -> dict[str, object]:
    readers, channel = [reader.id for reader in desk.readers(ticket)], desk.channel(ticket)
    before = ticket.recipients if ticket.last_readers is None else ticket.last_readers
    is_same = set(readers) == set(before) and channel == ticket.channel
    return {} if is_same else {"last_readers": readers, "channel": channel}
