"""The time that the policy gives a person, and when. Pro rata is by calendar days."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property

from hrms.calendars.days import ONE_DAY, whole_days
from hrms.calendars.weeks import Amount, Unit
from hrms.leave.account import Account
from hrms.leave.events import Event, Kind
from hrms.leave.pay_periods import PERIODS_A_YEAR, periods_touching
from hrms.people.person import Employment
from hrms.policy.leave_types import Rules
from hrms.policy.personal import Span

_NONE = Fraction(0)
_NOT_OFFERED = Rules()


@dataclass(frozen=True)
class _Rate:
    first: date
    last: date
    rules: Rules
    per_year: Fraction

    @property
    def granted_yearly(self) -> Fraction:
        return self.per_year if self.rules.accrual == "yearly" else _NONE


def grants(account: Account, leave_type: str, first: date, last: date) -> Iterator[Event]:
    """At least those between the two days."""
    for employment in account.person.employments:
        if employment.first_day <= last and first <= employment.last_day:
            since = max(account.policy.leave_year(max(first, employment.first_day))[0], employment.first_day)
            yield from _Earner(account, leave_type, employment).events(since, min(last, employment.last_day))


@dataclass(frozen=True)
class _Earner:
    """One leave type, in one period of employment."""

    account: Account
    leave_type: str
    employment: Employment

    def events(self, first: date, last: date) -> Iterator[Event]:
        """`first` begins a leave year or the employment, since rounding counts from there."""
        joined = self._rates[0]
        if joined.rules.on_hire:
            amount = self.account.rules.converted(joined.rules.on_hire, self.leave_type, joined.first)
            yield Event(joined.first, Kind.HIRED, amount)
        events = [*self._yearly(first, last), *self._accruals(first, last)]
        yield from self._rounded(events) if any(rate.rules.rounding for rate in self._rates) else events

    @cached_property
    def _unit(self) -> Unit:
        return self.account.policy.unit(self.leave_type)

    @cached_property
    def _rates(self) -> list[_Rate]:
        hired, left = self.employment.first_day, self.employment.last_day
        rates = []
        for span in self.account.rules.spans(self.leave_type):
            rules = span.rules if span.rules and span.is_offered else _NOT_OFFERED
            steps = sorted({0, *(tier.after_years for tier in rules.tiers)})
            starts = [self.employment.anniversary(years) for years in steps]
            for years, start, end in zip(
                steps, starts, [*(day - ONE_DAY for day in starts[1:]), left], strict=True
            ):
                if (first := max(span.first, hired, start)) <= (last := min(span.last, left, end)):
                    rates.append(
                        _Rate(first, last, rules, self._per_year(span, rules.allowance_after(years)))
                    )
        return rates

    def _per_year(self, span: Span, allowance: Amount | None) -> Fraction:
        if allowance is None or span.rules is None:
            return _NONE
        if allowance.measure == "weeks" or "part_time" not in span.rules.pro_rata:
            return span.week.convert(allowance, self._unit)
        week = min(span.week.length[self._unit], span.full_time.length(self._unit))
        return span.full_time.weeks_in(allowance) * week

    def _rate_on(self, day: date) -> _Rate:
        return next(rate for rate in self._rates if day <= rate.last)

    @cached_property
    def _absences(self) -> dict[date, Fraction]:
        """The working time on each day that went to leave which stops accrual."""
        absent: dict[date, Fraction] = defaultdict(Fraction)
        if stopping := self.account.policies.types_that_stop_accrual - {self.leave_type}:
            for day, request, time in self.account.charges:
                rules = (
                    self.account.rules.on(request.leave_type, day) if request.leave_type in stopping else None
                )
                if rules and rules.stops_accrual and self.employment.covers(day):
                    absent[day] += time.counted_in(self._unit)
        return absent

    def _yearly(self, first: date, last: date) -> Iterator[Event]:
        while first <= last and any(rate.granted_yearly for rate in self._rates):
            year = self.account.policy.leave_year(first)
            yield from self._grants_in(*year)
            yield from self._unearned_in(*year)
            first = year[1] + ONE_DAY

    def _grants_in(self, start: date, end: date) -> Iterator[Event]:
        """All at once. A new tier, week or version adds or takes back the rest of the year's share."""
        year_days, granted = (end - start).days + 1, _NONE
        leaving = self._rates[-1]
        is_cut_short = start <= leaving.last < end and "leavers" in leaving.rules.pro_rata
        for rate in (rate for rate in self._rates if rate.first <= end and start <= rate.last):
            day = max(start, rate.first)
            counts_in_full = day == self.employment.first_day and "joiners" not in rate.rules.pro_rata
            days = ((leaving.last if is_cut_short else end) - (start if counts_in_full else day)).days + 1
            if change := rate.granted_yearly - granted:
                amount = change if days == year_days else change * days / year_days
                yield Event(day, Kind.REGRANT if granted else Kind.GRANT, amount)
            granted = rate.granted_yearly
        # An imported balance holds the whole year's grant, which the share above has not cut.
        opened = [one.as_of for one in self.account.openings if one.leave_type == self.leave_type]
        if (
            is_cut_short
            and max(start, self.employment.first_day) <= max(opened, default=date.min) < leaving.last
        ):
            yield Event(leaving.last, Kind.LEAVING, -granted * (end - leaving.last).days / year_days)

    def _unearned_in(self, start: date, end: date) -> Iterator[Event]:
        if absent := [day for day in self._absences if start <= day <= end]:
            due = self.account.calendar.cost(whole_days(start, end), self._unit)
            for day in absent:
                yield Event(
                    day, Kind.UNEARNED, -self._rate_on(day).granted_yearly * self._absences[day] / due
                )

    def _accruals(self, first: date, last: date) -> Iterator[Event]:
        """On each period's last day, or the last day employed."""
        earned: dict[date, Event] = {}
        for rate in self._rates:
            if rate.rules.accrual == "yearly" or not rate.per_year:
                continue
            each = rate.per_year / PERIODS_A_YEAR[rate.rules.accrual]
            # A rate that ended just before `first` may still be owed its part of the period that holds it.
            for start, end in periods_touching(rate.rules, max(first, rate.first), last):
                if start > rate.last:
                    break
                event = self._accrual(rate, each, start, end)
                if earlier := earned.get(event.day):
                    event = Event(event.day, max(event.kind, earlier.kind), event.amount + earlier.amount)
                earned[event.day] = event
        return iter(earned.values())

    def _accrual(self, rate: _Rate, each: Fraction, start: date, end: date) -> Event:
        if rate.first <= start and end <= rate.last and not self._absences:
            return Event(end, Kind.ACCRUAL, each)
        hired, left, rules = self.employment.first_day, self.employment.last_day, rate.rules
        if rules.whole_periods_only and (start < hired or left < end):
            return Event(min(end, left), Kind.ACCRUAL)
        first, last = max(start, rate.first), min(end, rate.last)
        since = start if first == hired and "joiners" not in rules.pro_rata else first
        until = end if last == left and "leavers" not in rules.pro_rata else last
        amount = each * ((until - since).days + 1) / ((end - start).days + 1)
        days = whole_days(first, last)
        if absent := sum(self._absences.get(day, 0) for day in days):
            due = self.account.calendar.cost(days, self._unit)
            return Event(min(end, left), Kind.REDUCED_ACCRUAL, amount * (due - absent) / due)
        return Event(min(end, left), Kind.ACCRUAL, amount)

    def _rounded(self, events: list[Event]) -> Iterator[Event]:
        """The year's running total is rounded, not each step, so that twelve roundings don't add up."""
        exact: dict[date, Fraction] = defaultdict(Fraction)
        given: dict[date, Fraction] = defaultdict(Fraction)
        for event in sorted(events, key=lambda event: event[:2]):
            year, rounding = (
                self.account.policy.leave_year(event.day)[0],
                self._rate_on(event.day).rules.rounding,
            )
            if event.kind is Kind.LEAVING:  # the total is already the leaver's share; this leads back to it
                whole = exact[year] - event.amount
                yield event._replace(amount=given[year] - rounding.applied(whole)) if rounding else event
                continue
            exact[year] += event.amount
            total = rounding.applied(exact[year]) if rounding else exact[year]
            yield event._replace(amount=total - given[year])
            given[year] = total
