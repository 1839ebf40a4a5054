"""The tickets that one person may see. Each list comes with the number that it was cut from."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, func, select

from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tables import tickets
from hrms.tickets.readers import Desk
from hrms.tickets.ticket import Ticket, load_tickets, select_tickets

# As comparisons, since SQLite uses no index for a bare column.
OPEN = tickets.c.is_open == True  # noqa: E712
_ORDINARY = tickets.c.is_confidential == False  # noqa: E712
_CONFIDENTIAL = tickets.c.is_confidential == True  # noqa: E712
_PLACES = select(tickets.c.waiting_since, tickets.c.number)
_NOT_WAITING = datetime.max.replace(tzinfo=UTC)


class _Place(NamedTuple):
    """In HR's queue."""

    waiting_since: datetime
    number: int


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
    (ordinary, how_many), confided = _ordinary(desk, person, most), _confided_to(desk.sitting, person)
    first = [place.number for place in sorted(ordinary + confided)[:most]]
    loaded = load_tickets(desk.sitting, select_tickets(tickets.c.number.in_(first)))
    readable = [ticket for ticket in loaded if desk.side_of(ticket, person) == "hr"]
    readable.sort(key=lambda ticket: first.index(ticket.number))
    return readable, how_many + len(confided) - (len(loaded) - len(readable))


def tickets_opened(sitting: Sitting, since: datetime) -> int:
    """Ordinary ones only: those whom a confidential ticket excludes must not learn of it from a count."""
    return _count(sitting, _ORDINARY, tickets.c.recorded_at >= since)


def _ordinary(desk: Desk, person: Person, most: int) -> tuple[list[_Place], int]:
    if all(member.id != person.id for member in desk.team):
        return [], 0
    db, since = desk.sitting.db, tickets.c.waiting_since
    query = _PLACES.where(OPEN, _ORDINARY, tickets.c.person_id != person.id).limit(most)
    rows = [*db.execute(query.where(since.is_not(None)).order_by(since))]
    if len(rows) < most:
        rows += db.execute(query.where(since.is_(None)).order_by(tickets.c.number))
    return list(map(_place, rows)), _count(desk.sitting, OPEN, _ORDINARY, tickets.c.person_id != person.id)


def _confided_to(sitting: Sitting, person: Person) -> list[_Place]:
    """As of the last sweep, which spares loading the manager of every asker."""
    readers = func.coalesce(tickets.c.last_readers, tickets.c.recipients).label("readers")
    rows = sitting.db.execute(_PLACES.add_columns(readers).where(OPEN, _CONFIDENTIAL)).all()
    return [_place(row) for row in rows if person.id in row.readers]


def _place(row: Row[Any]) -> _Place:
    return _Place(row.waiting_since or _NOT_WAITING, row.number)


def _count(sitting: Sitting, *conditions: ColumnElement[bool]) -> int:
    return sitting.db.scalar(select(func.count()).select_from(tickets).where(*conditions)) or 0
