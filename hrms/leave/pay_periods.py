"""The periods at whose ends leave accrues."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache

from hrms.calendars.days import ONE_DAY
from hrms.policy.leave_types import Accrual, Rules

PERIODS_A_YEAR: dict[Accrual, int] = {"monthly": 12, "semi_monthly": 24, "biweekly": 26}


def periods_touching(rules: Rules, first: date, last: date) -> Iterator[tuple[date, date]]:
    """Each one's first and last day."""
    while first <= last:
        period = _period_holding(first, rules.accrual, rules.pay_period_ends)
        yield period
        first = period[1] + ONE_DAY


@lru_cache(maxsize=16_384)
def _period_holding(day: date, accrual: Accrual, an_end: date | None) -> tuple[date, date]:
    if accrual == "biweekly":
        assert an_end
        end = day + timedelta((an_end - day).days % 14)
        return end - timedelta(13), end
    month_end = (day.replace(day=28) + timedelta(4)).replace(day=1) - ONE_DAY
    if accrual == "monthly":
        return day.replace(day=1), month_end
    return (day.replace(day=1), day.replace(day=15)) if day.day <= 15 else (day.replace(day=16), month_end)
