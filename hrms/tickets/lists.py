"""The tickets that one person may see. Each list comes with the number that it was cut from."""

from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tickets.readers import Desk
from hrms.tickets.tables import tickets
from hrms.tickets.ticket import Ticket, load_tickets, select_tickets

# As comparisons, since SQLite uses no index for a bare column.
OPEN = tickets.c.is_open == True  # noqa: E712
_ORDINARY = tickets.c.is_confidential == False  # noqa: E712
_CONFIDENTIAL = tickets.c.is_confidential == True  # noqa: E712


def own_tickets(sitting: Sitting, person: Person, most: int, *, closed_too: bool) -> tuple[list[Ticket], int]:
    """The open ones first, and then the newest."""
    theirs = [tickets.c.person_id == person.id, *([] if closed_too else [tickets.c.is_open.is_not(False)])]
    query = select_tickets(*theirs).order_by(tickets.c.is_open.desc(), tickets.c.number.desc())
    listed = load_tickets(sitting, query.limit(most))
    return listed, len(listed) if len(listed) < most else _count(sitting, *theirs)


def tickets_to_handle(desk: Desk, person: Person, most: int) -> tuple[list[Ticket], int]:
    """The open ones. Those that have waited longest for HR come first."""
    if person.role != "hr" and person.email != desk.policy.fallback_approver:
        return [], 0
    ordinary, how_many = _ordinary(desk, person, most)
    confided = _confided_to(desk.sitting, person)
    fronts = load_tickets(desk.sitting, select_tickets(tickets.c.number.in_(confided[:most])))
    readable = [ticket for ticket in fronts if desk.side_of(ticket, person) == "hr"]
    in_order = sorted(ordinary + readable, key=lambda one: _place(one.waiting_since, one.number))
    return in_order[:most], how_many + len(confided) - (len(fronts) - len(readable))


def tickets_opened(sitting: Sitting, since: datetime) -> int:
    """Ordinary ones only: those whom a confidential ticket excludes must not learn of it from a count."""
    return _count(sitting, _ORDINARY, tickets.c.recorded_at >= since)


def _ordinary(desk: Desk, person: Person, most: int) -> tuple[list[Ticket], int]:
    if all(member.id != person.id for member in desk.team):
        return [], 0
    query, waiting = (
        select_tickets(OPEN, _ORDINARY, tickets.c.person_id != person.id),
        tickets.c.waiting_since,
    )
    listed = load_tickets(desk.sitting, query.where(waiting.is_not(None)).order_by(waiting).limit(most))
    answered = query.where(waiting.is_(None)).order_by(tickets.c.number)
    listed += load_tickets(desk.sitting, answered.limit(most - len(listed)))
    return listed, _count(desk.sitting, OPEN, _ORDINARY, tickets.c.person_id != person.id)


def _confided_to(sitting: Sitting, person: Person) -> list[int]:
    """Their numbers, as of the last sweep. That spares loading the manager of every asker."""
    readers = func.coalesce(tickets.c.last_readers, tickets.c.recipients).label("readers")
    query = select(tickets.c.number, tickets.c.waiting_since, readers).where(OPEN, _CONFIDENTIAL)
    theirs = (row for row in sitting.db.execute(query) if person.id in row.readers)
    return [row.number for row in sorted(theirs, key=lambda row: _place(row.waiting_since, row.number))]


def _place(waiting_since: datetime | None, number: int) -> tuple[float, int]:
    return waiting_since.timestamp() if waiting_since else float("inf"), number


def _count(sitting: Sitting, *conditions: ColumnElement[bool]) -> int:
    return sitting.db.scalar(select(func.count()).select_from(tickets).where(*conditions)) or 0
