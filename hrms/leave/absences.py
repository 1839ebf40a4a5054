"""Who is away, as colleagues may see it.

The type and the reason are never read from the database, so nothing built on this can show
them. Requests are merged day by day, and open sickness runs only to today: on any one day it looks exactly
like a vacation that ends that evening.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, CompoundSelect, Index, Row, select, union_all

from hrms.calendars.days import ONE_DAY, Days, Half, Part, dates_between, whole_days
from hrms.calendars.weeks import BOTH_HALVES, Shift
from hrms.calendars.work_calendar import WorkCalendar, load_company_holidays, today_for
from hrms.leave.requests import Status
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Sitting
from hrms.tables import requests
from hrms.wording import listed, spoken_days

Portion = Literal["full", "some"] | Half  # some: a few hours, whose number could hint at the reason

PORTION_WORDS: dict[Portion, str] = {
    "full": "",
    "am": " (morning)",
    "pm": " (afternoon)",
    "some": " (part of the day)",
}
FAR_AHEAD = timedelta(days=730)  # how far the end of an absence is looked for
_PEOPLE_AT_A_TIME = 5000  # databases limit a statement's parameters
_LEAVE = select(*requests.c["person_id", "status", "days", "first_day", "last_day", "open_ended"]).where(
    requests.c.voided_in.is_(None), requests.c.kept.is_(None)
)
_STILL_OPEN = _LEAVE.where(requests.c.open_ended)

# Years of past leave are passed over, for a team and for the whole company.
Index(None, requests.c.person_id, requests.c.last_day)
Index(None, requests.c.last_day, requests.c.first_day)


class Spell(NamedTuple):
    first: date
    last: date
    portion: Portion

    def spoken(self) -> str:
        days = spoken_days({self.first: "full", self.last: "full"}, is_worked=lambda _: False)
        return days + PORTION_WORDS[self.portion]


@dataclass(frozen=True)
class Absence:
    person_id: int
    name: str
    days: dict[date, Portion]  # in date order, and only those that they would have worked
    spells: tuple[Spell, ...]  # the same days, joined across weekends and holidays

    def spoken(self, most: int = 4) -> str:
        """Such as "Thu 19 – Tue 24 Nov 2026 and Fri 27 Nov 2026 (morning)"."""
        more = [f"{len(self.spells) - most} more"] if len(self.spells) > most else []
        return listed([*(spell.spoken() for spell in self.spells[:most]), *more])

    def among(self, asked: Days) -> "Absence":
        """Perhaps with no day left."""
        starts = {spell.first for spell in self.spells}
        days: dict[date, Portion] = {}
        spells: list[Spell] = []
        goes_on = False
        for day, portion in self.days.items():
            if is_kept := day in asked and {portion, asked[day]} != BOTH_HALVES:
                days[day] = portion
                spells.append(
                    Spell(spells.pop().first if goes_on and day not in starts else day, day, portion)
                )
            goes_on = is_kept
        return Absence(self.person_id, self.name, days, tuple(spells))


def away(sitting: Sitting, people: Sequence[Person], first: date, last: date) -> list[Absence]:
    """Approved leave between the two days, both included: soonest first, and then by name."""
    return _absences(sitting, people, first, last, "approved")


def away_on(sitting: Sitting, people: Sequence[Person], day: date) -> list[Absence]:
    """Each with the one spell that goes on from that day."""
    out = {one.person_id for one in away(sitting, people, day, day)}
    ahead = away(sitting, [person for person in people if person.id in out], day, day + FAR_AHEAD)
    return [one.among(whole_days(day, one.spells[0].last)) for one in ahead]


def asking_to_be_away(sitting: Sitting, people: Sequence[Person], first: date, last: date) -> list[Absence]:
    """Leave that is still pending. It is for their manager or approver, and never for colleagues."""
    return _absences(sitting, people, first, last, "pending")


def perhaps_away(first: date, last: date) -> CompoundSelect[Any]:
    """Selects the ids of all who may be away then, so that the rest of a company need not be loaded."""
    ids = select(requests.c.person_id)
    return union_all(ids.where(*_touching(first, last)), ids.where(requests.c.open_ended))


def _absences(
    sitting: Sitting, people: Sequence[Person], first: date, last: date, status: Status
) -> list[Absence]:
    leave: dict[int, list[Row[Any]]] = defaultdict(list)
    for row in _leave_of(sitting, [person.id for person in people], first, last):
        if row.status == status:  # in SQL, this would tempt SQLite to the index of statuses
            leave[row.person_id].append(row)
    if not leave:
        return []
    policy, holidays = policy_history(sitting).current, load_company_holidays(sitting)
    window = {day.isoformat(): day for day in dates_between(first, last)}
    calendars = (WorkCalendar(person, policy, holidays) for person in people if person.id in leave)
    found = (_absence(one, _parts(sitting, one, leave[one.person.id], window)) for one in calendars)
    return sorted((one for one in found if one.days), key=lambda one: (one.spells[0].first, one.name))


def _leave_of(sitting: Sitting, ids: list[int], first: date, last: date) -> Iterator[Row[Any]]:
    for start in range(0, len(ids), _PEOPLE_AT_A_TIME):
        theirs = requests.c.person_id.in_(ids[start : start + _PEOPLE_AT_A_TIME])
        rows = sitting.db.execute(_LEAVE.where(theirs, *_touching(first, last)))
        yield from (row for row in rows if not row.open_ended)
    wanted = set(ids)
    yield from (row for row in sitting.db.execute(_STILL_OPEN) if row.person_id in wanted)


def _touching(first: date, last: date) -> tuple[ColumnElement[bool], ...]:
    return requests.c.last_day >= first, requests.c.first_day <= last


def _parts(
    sitting: Sitting, calendar: WorkCalendar, leave: list[Row[Any]], window: dict[str, date]
) -> dict[date, list[Part]]:
    parts: dict[date, list[Part]] = defaultdict(list)
    for row in leave:
        for day, part in row.days.items():
            if day in window:
                parts[window[day]].append(part)
        if row.open_ended:
            until = _open_until(sitting, calendar, row.first_day)
            for added in (day for day in window.values() if row.last_day < day <= until):
                parts[added].append("full")
    return parts


def _open_until(sitting: Sitting, calendar: WorkCalendar, began: date) -> date:
    today = today_for(calendar.person, calendar.policy, sitting.now)
    employment = calendar.person.employment_on(began)
    return min(today, employment.last_day) if employment else today


def _absence(calendar: WorkCalendar, parts: dict[date, list[Part]]) -> Absence:
    person = calendar.person
    portions = ((day, _portion(calendar.shift_on(day), parts[day])) for day in sorted(parts))
    days = {day: portion for day, portion in portions if portion and person.is_employed_on(day)}
    return Absence(person.id, person.name, days, _spells(days, calendar))


def _portion(shift: Shift, parts: list[Part]) -> Portion | None:
    if not shift.minutes:
        return None
    if "full" in parts:
        return "full"
    halves = [half for half in shift.halves if half in parts]
    minutes = sum(part for part in parts if isinstance(part, int))
    if sum(map(shift.share_of, halves)) + shift.share_of(minutes) >= 1:
        return "full"
    return halves[0] if halves else "some" if minutes else None


def _spells(days: dict[date, Portion], calendar: WorkCalendar) -> tuple[Spell, ...]:
    spells: list[Spell] = []
    for day, portion in days.items():
        before = spells[-1] if spells and spells[-1].portion == portion else None
        if before and not any(map(calendar.is_worked, dates_between(before.last + ONE_DAY, day - ONE_DAY))):
            spells[-1] = Spell(before.first, day, portion)
        else:
            spells.append(Spell(day, day, portion))
    return tuple(spells)
