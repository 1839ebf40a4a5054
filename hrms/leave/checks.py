"""Whether leave may be booked. Each check yields its objections, so that all are given at once."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction

from hrms.calendars.days import ONE_DAY, Days, share_of_day, shared_days
from hrms.leave.account import Account
from hrms.leave.balances import shortfall
from hrms.wording import counted, figure, listed, spoken_day, spoken_days

MOST_DAYS_AHEAD = 2 * 366  # a date beyond this is far more likely a slip than a plan
_MOST_NAMED = 5


def rule_problems(account: Account, leave_type: str, days: Days) -> list[str]:
    """Everything but the balance."""
    if leave_type not in account.policy.leave_types:
        return [f"{account.policy.label(leave_type)} is no longer in the leave policy."]
    if max(days) > (horizon := account.today + timedelta(MOST_DAYS_AHEAD)):
        return [f"Leave can be booked up to {spoken_day(horizon)}, and this ends on {spoken_day(max(days))}."]
    if not (worked := account.calendar.worked(days)):
        return [_nothing_to_book(account, days)]
    return [
        *employment_problems(account, worked),
        *_too_late(account, leave_type, min(worked)),
        *_too_long(account, leave_type, worked),
        *_overlaps(account, worked),
    ]


def balance_problems(account: Account, leave_type: str, days: Days) -> list[str]:
    worked = account.calendar.worked(days)
    if leave_type not in account.policy.leave_types or not _is_within_reach(account, worked):
        return []
    if not (short := shortfall(account, leave_type, worked)):
        return []
    needed = account.calendar.cost(worked)
    available = max(needed - short, Fraction(0))
    others = (r for r in account.requests if r.holds_days and r.leave_type == leave_type)
    held = any(r.status == "pending" or max(r.days) > account.today for r in others)
    after = " once leave that is already booked or pending is counted" if held else ""
    label = account.policy.label(leave_type)
    return [f"{label}: this needs {counted(needed)}, with {figure(available)} available{after}."]


def employment_problems(account: Account, worked: Days) -> list[str]:
    outside = [day for day in worked if not account.person.is_employed_on(day)]
    return [f"{spoken_day(outside[0])} is outside the dates of employment on record."] if outside else []


def _is_within_reach(account: Account, worked: Days) -> bool:
    return bool(worked) and max(worked) <= account.today + timedelta(MOST_DAYS_AHEAD)


def _nothing_to_book(account: Account, days: Days) -> str:
    holidays = sorted({name for day in days if (name := account.calendar.holiday_on(day))})
    because = f" ({listed(holidays)})" if holidays else ""
    return f"You don't work on {spoken_days(days)}{because}, so there is nothing to book."


def _too_late(account: Account, leave_type: str, first: date) -> Iterator[str]:
    rule, label = account.policy.leave_types[leave_type], account.policy.label(leave_type)
    ahead = (first - account.today).days
    if -ahead > rule.past_days:
        limit = f"can go back {counted(rule.past_days)} at most" if rule.past_days else "can't be backdated"
        yield f"{spoken_day(first)} is {counted(-ahead)} in the past. {label} {limit}."
    elif 0 <= ahead < rule.notice_days:
        earliest = spoken_day(account.today + timedelta(rule.notice_days))
        yield (
            f"{label} needs {counted(rule.notice_days)} of notice, and this gives {ahead}. "
            f"The earliest start is {earliest}."
        )


def _too_long(account: Account, leave_type: str, worked: Days) -> Iterator[str]:
    """Leave that is already held counts towards a run, or two requests could get round the limit."""
    if (most := account.policy.leave_types[leave_type].max_consecutive_days) is None:
        return
    held = [r.days for r in account.requests if r.holds_days and r.leave_type == leave_type]
    away: dict[date, Fraction] = {}
    for days in (worked, *map(account.calendar.worked, held)):
        for day, part in days.items():
            away[day] = min(away.get(day, 0) + share_of_day(part), Fraction(1))
    runs = [run for run in _runs(account, sorted(away)) if not worked.keys().isdisjoint(run)]
    longest = max(runs, key=lambda run: sum(away[day] for day in run))
    if (length := sum(away[day] for day in longest)) > most:
        joined = "" if worked.keys() >= set(longest) else " with the leave next to it"
        yield (
            f"{account.policy.label(leave_type)} can run for {counted(most, 'working day')} in a row, "
            f"and this makes {figure(length)}{joined}."
        )


def _runs(account: Account, days: list[date]) -> Iterator[list[date]]:
    run = [days[0]]
    for day in days[1:]:
        between = run[-1] + ONE_DAY
        while between < day and not account.calendar.is_worked(between):
            between += ONE_DAY
        if between < day:
            yield run
            run = []
        run.append(day)
    yield run


def _overlaps(account: Account, worked: Days) -> Iterator[str]:
    clashes = [
        (r, shared) for r in account.requests if r.holds_days and (shared := shared_days(worked, r.days))
    ]
    for request, shared in clashes[:_MOST_NAMED]:
        when = spoken_days({day: request.days[day] for day in shared}, account.calendar.is_worked)
        yield f"This overlaps {request.reference}, which is {request.status} and covers {when}."
    if len(clashes) > _MOST_NAMED:
        yield f"It also overlaps {counted(len(clashes) - _MOST_NAMED, 'other request')}."
