"""Who works with whom, and how many of those who report to one manager are away at once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, select

from hrms.calendars.days import Days, Half, Part
from hrms.leave.account import Account, accounts_of
from hrms.people.directory import find_person, team_of
from hrms.people.person import Person
from hrms.record import Sitting

DayHalf = tuple[date, Half]

_TEAM_LOCKS = 0x7465616D  # "team": keeps these apart from any other advisory lock in the database


@dataclass(frozen=True)
class Team:
    """The people around someone, without that person."""

    manager: Person | None
    peers: list[Person]
    reports: list[Person]

    @property
    def colleagues(self) -> list[Person]:
        return [*filter(None, [self.manager]), *self.peers, *self.reports]


def team_around(sitting: Sitting, person: Person, today: date) -> Team:
    """As it is today, whichever days are asked about: a move or a leaving may not be announced yet."""
    manager_id = person.terms_on(today).manager_id
    manager = find_person(sitting, manager_id) if manager_id else None
    peers = reports_of(sitting, manager_id, today) if manager_id else []
    return Team(
        manager if manager and manager.is_employed_on(today) else None,
        [peer for peer in peers if peer.id != person.id],
        reports_of(sitting, person.id, today),
    )


def reports_of(sitting: Sitting, manager_id: int, today: date) -> list[Person]:
    ever = team_of(sitting, manager_id)
    return [one for one in ever if one.is_employed_on(today) and one.terms_on(today).manager_id == manager_id]


def managers_during(person: Person, days: Days) -> list[int]:
    return sorted({manager_id for day in days if (manager_id := person.terms_on(day).manager_id)})


def lock_teams(sitting: Sitting, person: Person, days: Days) -> None:
    """Theirs on those days, until the commit. On SQLite, the person's own lock is already the database's.

    It is not the manager's row: imports lock people by id, and would deadlock with that.
    """
    if sitting.db.dialect.name == "postgresql":
        for manager_id in managers_during(person, days):
            sitting.db.execute(select(func.pg_advisory_xact_lock(_TEAM_LOCKS, manager_id)))


def colleagues_away(sitting: Sitting, account: Account, days: Days) -> Counter[date]:
    """The most at any one time of each day, pending leave included. A few hours off don't count."""
    away: Counter[DayHalf] = Counter()
    for manager_id in managers_during(account.person, days):
        ours = _halves_away(account, days.items(), manager_id)
        colleagues = [one for one in team_of(sitting, manager_id) if one.id != account.person.id]
        for colleague in accounts_of(sitting, colleagues):
            away.update(ours & _halves_away(colleague, _held_among(colleague, days), manager_id))
    return Counter({day: max(away[day, "am"], away[day, "pm"]) for day in days})


def _held_among(account: Account, days: Days) -> list[tuple[date, Part]]:
    held = (request for request in account.requests if request.holds_days)
    return [(day, request.days[day]) for request in held for day in request.days.keys() & days.keys()]


def _halves_away(account: Account, leave: Iterable[tuple[date, Part]], manager_id: int) -> set[DayHalf]:
    """Those that would have been worked in that manager's team."""
    return {
        (day, half)
        for day, part in leave
        if account.person.terms_on(day).manager_id == manager_id
        for half in account.calendar.shift_on(day).halves
        if part in ("full", half)
    }
