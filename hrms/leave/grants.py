"""The days that the policy gives a person, and when. Pro rata is by calendar days, unrounded."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction

from hrms.calendars.days import ONE_DAY
from hrms.leave.account import Account
from hrms.policy.schema import LeaveType

Grant = tuple[date, Fraction]


def grants_in_year(account: Account, leave_type: str, year_start: date) -> Iterator[Grant]:
    next_year = year_start.replace(year=year_start.year + 1)
    for employment in account.person.employments:
        first, last = max(year_start, employment.first_day), min(next_year - ONE_DAY, employment.last_day)
        if first <= last:
            yield from _yearly(account, leave_type, first, last, (next_year - year_start).days)


def accruals_between(account: Account, leave_type: str, first: date, last: date) -> Iterator[Grant]:
    """A twelfth for each month that the period touches, on its last day (or the last day employed)."""
    ever = account.policies.rules_between(first.replace(day=1), last, leave_type)
    if not any(_rate(rule, "monthly") for _, _, rule in ever):
        return
    for employment in account.person.employments:
        start = max(first.replace(day=1), employment.first_day)
        while start <= min(last, employment.last_day):
            month_end = (start.replace(day=28) + timedelta(days=4)).replace(day=1) - ONE_DAY
            end = min(month_end, employment.last_day)
            rules = account.policies.rules_between(start, end, leave_type)
            if earned := sum(_rate(rule, "monthly") * ((to - since).days + 1) for since, to, rule in rules):
                yield end, Fraction(earned, 12 * month_end.day)
            start = month_end + ONE_DAY


def _yearly(account: Account, leave_type: str, first: date, last: date, year_days: int) -> Iterator[Grant]:
    """All at once; a version that changes the amount adds or takes back the rest of the year's share."""
    granted_rate: Fraction | int = 0
    for since, _, rule in account.policies.rules_between(first, last, leave_type):
        if (rate := _rate(rule, "yearly")) != granted_rate:
            yield since, (rate - granted_rate) * Fraction((last - since).days + 1, year_days)
            granted_rate = rate


def _rate(rule: LeaveType | None, accrual: str) -> Fraction | int:
    return Fraction(rule.days_per_year) if rule and rule.accrual == accrual else 0
