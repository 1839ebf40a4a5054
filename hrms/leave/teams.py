"""Who else is away. A team is the people who report to one manager."""

from collections import Counter
from datetime import date

from hrms.calendars.days import Days, Half, Part
from hrms.leave.account import accounts_of
from hrms.people.directory import team_of
from hrms.people.person import Person
from hrms.record import Sitting

_HALVES: tuple[Half, Half] = ("am", "pm")


def managers_during(person: Person, days: Days) -> list[int]:
    return sorted({manager_id for day in days if (manager_id := person.terms_on(day).manager_id)})


def colleagues_away(sitting: Sitting, person: Person, days: Days) -> Counter[date]:
    """The most at any one time of each day, pending leave included. A few hours off don't count."""
    away: set[tuple[date, Half, int]] = set()
    for manager_id in managers_during(person, days):
        colleagues = [one for one in team_of(sitting, manager_id) if one.id != person.id]
        ours = {day: part for day, part in days.items() if person.terms_on(day).manager_id == manager_id}
        for account in accounts_of(sitting, colleagues):
            for request in (one for one in account.requests if one.holds_days):
                for day in ours.keys() & request.days.keys():
                    if account.person.terms_on(day).manager_id == manager_id and account.calendar.is_worked(
                        day
                    ):
                        both = _halves_of(ours[day]) & _halves_of(request.days[day])
                        away |= {(day, half, account.person.id) for half in both}
    morning, afternoon = (Counter(day for day, half, _ in away if half == wanted) for wanted in _HALVES)
    return morning | afternoon


def _halves_of(part: Part) -> set[Half]:
    return {half for half in _HALVES if part in ("full", half)}
