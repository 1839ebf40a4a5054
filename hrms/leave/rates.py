"""How much leave a year someone earns, as versions, terms and years of service succeed each other."""

from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from hrms.calendars.days import ONE_DAY
from hrms.calendars.weeks import Amount, Unit
from hrms.people.person import Employment
from hrms.policy.leave_types import Rules
from hrms.policy.personal import Span

_NONE = Fraction(0)
_NOT_OFFERED = Rules()


class Rate(NamedTuple):
    first: date
    last: date
    rules: Rules
    per_year: Fraction

    @property
    def granted_yearly(self) -> Fraction:
        return self.per_year if self.rules.accrual == "yearly" else _NONE


def rates_during(employment: Employment, spans: list[Span], unit: Unit) -> Iterator[Rate]:
    """In date order, covering every day of it."""
    for span in spans:
        rules = span.rules if span.rules and span.is_offered else _NOT_OFFERED
        for years, reached, until in _years_of_service(employment, rules):
            first, last = max(span.first, reached), min(span.last, until, employment.last_day)
            if first <= last:
                yield Rate(first, last, rules, _per_year(rules.allowance_after(years), rules, span, unit))


def _years_of_service(employment: Employment, rules: Rules) -> Iterator[tuple[int, date, date]]:
    """Each tier's years, first day and last day."""
    years, reached = 0, employment.first_day
    for later in sorted(tier.after_years for tier in rules.tiers):
        anniversary = employment.anniversary(later)
        yield years, reached, anniversary - ONE_DAY
        years, reached = later, anniversary
    yield years, reached, date.max


def _per_year(allowance: Amount | None, rules: Rules, span: Span, unit: Unit) -> Fraction:
    if allowance is None:
        return _NONE
    if allowance.measure == "weeks" or "part_time" not in rules.pro_rata:
        return span.week.convert(allowance, unit)
    return span.full_time.weeks_in(allowance) * min(span.week.length[unit], span.full_time.length(unit))
