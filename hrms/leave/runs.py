"""Stretches of leave with no day at work in between. Limits go by these, or two requests could dodge them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from fractions import Fraction

from hrms.calendars.days import ONE_DAY
from hrms.calendars.weeks import Unit
from hrms.leave.account import Account
from hrms.leave.requests import Request

Run = dict[date, Fraction]  # the time taken on each day, in date order


def runs_with(account: Account, wanted: Request, unit: Unit = "days") -> Iterator[Run]:
    """Of all the leave of its type that is held."""
    calendar = account.calendar
    held = (one for one in account.granting(wanted).requests if one.holds_days)
    away: Run = defaultdict(Fraction)
    for request in (one for one in held if one.leave_type == wanted.leave_type):
        for day, part in calendar.worked(request.days).items():
            away[day] = min(away[day] + calendar.cost({day: part}, unit), calendar.cost({day: "full"}, unit))
    run: Run = {}
    for day in sorted(away):
        if run and _works_between(account, next(reversed(run)), day):
            yield run
            run = {}
        run[day] = away[day]
    if run:
        yield run


def longest_run(account: Account, wanted: Request) -> Fraction:
    """In working days, among those that `wanted` is a part of."""
    touched = (run for run in runs_with(account, wanted) if not run.keys().isdisjoint(wanted.days))
    return max((sum(run.values(), Fraction(0)) for run in touched), default=Fraction(0))


def largest_event(account: Account, wanted: Request, event_days: int) -> tuple[date, Fraction]:
    """Its first day and its cost. Runs that begin within `event_days` of the first are one event."""
    events: list[Run] = []
    for run in runs_with(account, wanted, account.policy.unit(wanted.leave_type)):
        if events and (min(run) - min(events[-1])).days < event_days:
            events[-1] |= run
        else:
            events.append(run)
    touched = [event for event in events if not event.keys().isdisjoint(wanted.days)]
    return max(((min(event), sum(event.values(), Fraction(0))) for event in touched), key=lambda one: one[1])


def _works_between(account: Account, earlier: date, later: date) -> bool:
    day = earlier + ONE_DAY
    while day < later and not account.calendar.is_worked(day):
        day += ONE_DAY
    return day < later
