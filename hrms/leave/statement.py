"""A dated list of everything that moved a balance, computed afresh from the facts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from hrms.calendars.days import ONE_DAY, Days, share_of_day
from hrms.leave.account import Account
from hrms.leave.grants import accruals_between, grants_in_year
from hrms.policy.schema import CarryOver

_NONE = Fraction(0)


class Kind(IntEnum):
    """In the order that they happen within one day."""

    EXPIRY = 1  # first: carried days that last a whole year lapse before the next lot is counted
    YEAR_END = 2
    GRANT = 3
    OPENING = 4
    LEAVE = 5


@dataclass(frozen=True)
class Entry:
    day: date
    kind: Kind
    change: Fraction
    balance: Fraction


class _Event(NamedTuple):
    day: date
    kind: Kind
    days: Fraction | None = None  # for YEAR_END, the most that is carried over; None is no limit
    carried: Fraction = _NONE


def statement(account: Account, leave_type: str, leave: Iterable[Days], since: date, to: date) -> list[Entry]:
    """Charges `leave`. Starts at the last opening balance up to `since`, or else on the first day of work."""
    openings = [opening for opening in account.openings if opening.leave_type == leave_type]
    opened = [opening.as_of for opening in openings if opening.as_of <= since]
    first = max(opened) if opened else date.min
    events = [
        *(_Event(opening.as_of, Kind.OPENING, opening.days, opening.carried) for opening in openings),
        *(
            _Event(day, Kind.LEAVE, share_of_day(part))
            for days in leave
            if max(days) >= first
            for day, part in account.calendar.worked(days).items()
        ),
        *_policy_events(
            account, leave_type, first if opened else account.person.employments[0].first_day, to
        ),
    ]
    in_period = (event for event in events if first <= event.day <= to)
    return list(_entries(sorted(in_period, key=lambda event: event[:2])))


def _policy_events(account: Account, leave_type: str, first: date, last: date) -> Iterator[_Event]:
    start = account.policy.leave_year_start(first)
    while start <= last:
        # The version that the days were earned under says how they carry over.
        rule = account.policies.rule_on(start - ONE_DAY, leave_type)
        yield from _carry_over(start, rule.carry_over if rule else None)
        yield from (_Event(day, Kind.GRANT, days) for day, days in grants_in_year(account, leave_type, start))
        start = start.replace(year=start.year + 1)
    yield from (
        _Event(day, Kind.GRANT, days) for day, days in accruals_between(account, leave_type, first, last)
    )


def _carry_over(year_start: date, rule: CarryOver | None) -> Iterator[_Event]:
    if rule is None:
        yield _Event(year_start, Kind.YEAR_END, _NONE)
        return
    yield _Event(year_start, Kind.YEAR_END, None if rule.max_days is None else Fraction(rule.max_days))
    if rule.expires:
        last_day = date.fromisoformat(f"{year_start.year}-{rule.expires}")
        if last_day < year_start:
            last_day = last_day.replace(year=last_day.year + 1)
        yield _Event(last_day + ONE_DAY, Kind.EXPIRY)


def _entries(events: Iterable[_Event]) -> Iterator[Entry]:
    balance = carried = _NONE
    for event in events:
        before = balance
        balance, carried = _after(event, balance, carried)
        carried = max(_NONE, min(carried, balance))  # so a debt never lapses
        if balance != before or event.kind is Kind.OPENING:
            yield Entry(event.day, event.kind, balance - before, balance)


def _after(event: _Event, balance: Fraction, carried: Fraction) -> tuple[Fraction, Fraction]:
    """The balance, and how much of it was carried over. Carried days are spent first."""
    days = event.days or _NONE
    match event.kind:
        case Kind.EXPIRY:
            return balance - carried, _NONE
        case Kind.YEAR_END:
            kept = balance if event.days is None else min(balance, days)
            return kept, kept
        case Kind.GRANT:
            return balance + days, carried
        case Kind.OPENING:
            return days, event.carried
        case Kind.LEAVE:
            return balance - days, carried - days
