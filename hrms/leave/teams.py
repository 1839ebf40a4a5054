"""Who else is away. A team is the people who report to one manager."""

from collections import Counter
from datetime import date

from hrms.calendars.days import Days, Half
from hrms.leave.account import Account, accounts_of
from hrms.people.directory import team_of
from hrms.people.person import Person
from hrms.record import Sitting


def managers_during(person: Person, days: Days) -> list[int]:
    return sorted({manager_id for day in days if (manager_id := person.terms_on(day).manager_id)})


def colleagues_away(sitting: Sitting, account: Account, days: Days) -> Counter[date]:
    """The most at any one time of each day, pending leave included. A few hours off don't count."""
    away: Counter[tuple[date, Half]] = Counter()
    for manager_id in managers_during(account.person, days):
        ours = _halves_away(account, days, manager_id)
        colleagues = [one for one in team_of(sitting, manager_id) if one.id != account.person.id]
        for colleague in accounts_of(sitting, colleagues):
            held = (one for one in colleague.requests if one.holds_days)
            shared = ({day: one.days[day] for day in one.days.keys() & days.keys()} for one in held)
            away.update(
                ours & {half for theirs in shared for half in _halves_away(colleague, theirs, manager_id)}
            )
    return Counter({day: max(away[day, "am"], away[day, "pm"]) for day in days})


def _halves_away(account: Account, days: Days, manager_id: int) -> set[tuple[date, Half]]:
    """Those that would have been worked in that manager's team."""
    return {
        (day, half)
        for day, part in days.items()
        if account.person.terms_on(day).manager_id == manager_id
        for half in account.calendar.shift_on(day).halves
        if part in ("full", half)
    }
