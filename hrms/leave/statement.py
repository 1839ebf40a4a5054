"""A dated list of everything that moved a balance, computed afresh from the facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from hrms.calendars.days import ONE_DAY
from hrms.calendars.weeks import Amount
from hrms.leave.account import Account
from hrms.leave.charges import Charge
from hrms.leave.corrections import Adjustment, Opening
from hrms.leave.events import EARNED, Event, Kind
from hrms.leave.grants import grants
from hrms.leave.pot import Pot
from hrms.policy.leave_types import CarryOver

_NONE = Fraction(0)
_ALL_LAPSES = CarryOver.model_validate({"max": 0})


class Entry(NamedTuple):
    day: date
    kind: Kind
    change: Fraction
    balance: Fraction
    source: Charge | Opening | Adjustment | None = None
    excess: Charge | None = None  # of sickness: the part that is charged to another type


def statement(account: Account, leave_type: str, since: date, to: date) -> list[Entry]:
    """Of approved leave. It starts at the last opening balance up to `since`, or else at the beginning."""
    opened = [one.as_of for one in account.openings if one.leave_type == leave_type and one.as_of <= since]
    first = max(opened, default=date.min)
    events = [event for event in _events(account, leave_type, first, to) if first <= event.day <= to]
    ledger = _Ledger(account, leave_type)
    for event in sorted(events, key=itemgetter(0, 1)):
        ledger.post(event)
    return ledger.entries


def excess_charges(account: Account, since: date, to: date) -> Iterator[tuple[str, Charge]]:
    """Sickness beyond its balance, each with the type that it is charged to."""
    for sick_type in account.policies.types_with_excess:
        if any(charge.request.leave_type == sick_type for charge in account.charges):
            for entry in statement(account, sick_type, since, to):
                rules = account.rules.on(sick_type, entry.day) if entry.excess else None
                if entry.excess and rules and rules.excess_to and entry.day >= since:
                    yield rules.excess_to, entry.excess


def _events(account: Account, leave_type: str, first: date, last: date) -> Iterator[Event]:
    unit = account.policy.unit(leave_type)
    yield from _set_by_hr(account, leave_type)
    yield from _year_ends(account, leave_type, max(first, account.person.employments[0].first_day), last)
    yield from grants(account, leave_type, first, last)
    for earlier, later in pairwise(account.person.employments):
        if later.first_day > earlier.last_day + ONE_DAY:
            yield Event(later.first_day, Kind.SETTLED)
    for charge in account.charges:
        if charge.request.leave_type == leave_type:
            yield Event(charge.day, Kind.LEAVE, charge.time.counted_in(unit), charge)
    if leave_type not in account.policies.types_with_excess:  # an excess is passed on once, never in a ring
        for target, charge in excess_charges(account, first, last):
            if target == leave_type:
                yield Event(charge.day, Kind.EXCESS, charge.time.counted_in(unit), charge)


def _set_by_hr(account: Account, leave_type: str) -> Iterator[Event]:
    converted = account.rules.converted
    for opening in (one for one in account.openings if one.leave_type == leave_type):
        yield Event(
            opening.as_of, Kind.OPENING, converted(opening.balance, leave_type, opening.as_of), opening
        )
    ours = [one for one in account.adjustments if one.leave_type == leave_type]
    for one in sorted(ours, key=lambda one: (one.change.number < 0, one.expires or date.max, one.change)):
        yield Event(one.day, Kind.ADJUSTMENT, converted(one.change, leave_type, one.day), one)
        if one.expires:
            yield Event(one.expires + ONE_DAY, Kind.EXPIRY)


def _year_ends(account: Account, leave_type: str, first: date, last: date) -> Iterator[Event]:
    start = account.policy.leave_year(first)[0]
    while start <= last:
        yield Event(start, Kind.YEAR_END)
        if last_day := _carry_into(account, leave_type, start).last_day(start):
            yield Event(last_day + ONE_DAY, Kind.EXPIRY)
        start = start.replace(year=start.year + 1)


def _carry_into(account: Account, leave_type: str, year_start: date) -> CarryOver:
    """The rules that the days were earned under say how they carry over."""
    rules = account.rules.on(leave_type, year_start - ONE_DAY)
    return (rules and rules.carry_over) or _ALL_LAPSES


@dataclass
class _Ledger:
    account: Account
    leave_type: str
    pot: Pot = field(default_factory=Pot)
    entries: list[Entry] = field(default_factory=list)

    def post(self, event: Event) -> None:
        source = event.source
        if isinstance(source, Charge):
            self._take(event, source)
        elif isinstance(source, Opening):
            self._open(event, source)
        elif event.kind is Kind.EXPIRY:
            self._lose(event.day, event.kind, self.pot.expire(event.day))
        elif event.kind is Kind.SETTLED:
            self._lose(event.day, event.kind, self.pot.expire(date.max) + self.pot.carry_over(_NONE, None))
        elif event.kind is Kind.YEAR_END:
            self._end_year(event.day)
        elif event.amount:
            self.pot.add(event.amount, source.expires if source else None)
            self.entries.append(Entry(event.day, event.kind, event.amount, self.pot.balance, source))
            if event.kind in EARNED:
                self._cap(event)

    def _take(self, event: Event, charge: Charge) -> None:
        rules = self.account.rules.on(self.leave_type, event.day)
        if rules and not rules.has_balance:
            return
        covered, excess = event.amount, None
        if rules and rules.excess_to:
            room = self.pot.balance + self._converted(rules.overdraft, event.day)
            if (covered := min(max(room, _NONE), event.amount)) < event.amount:
                excess = charge._replace(time=charge.time.times(1 - covered / event.amount))
        self.pot.spend(covered, self._undated_lapse(event.day) if self.pot.lots else date.max)
        self.entries.append(Entry(event.day, event.kind, -covered, self.pot.balance, charge, excess))

    def _open(self, event: Event, opening: Opening) -> None:
        before, year_start = self.pot.balance, self.account.policy.leave_year(event.day)[0]
        self.pot = Pot(event.amount)
        last_day = _carry_into(self.account, self.leave_type, year_start).last_day(year_start)
        if opening.carried.number and last_day and last_day >= event.day:
            self.pot.lots[last_day] = self._converted(opening.carried, event.day)
        self.entries.append(Entry(event.day, event.kind, event.amount - before, event.amount, opening))

    def _end_year(self, year_start: date) -> None:
        rule = _carry_into(self.account, self.leave_type, year_start)
        most = None if rule.most is None else self._converted(rule.most, year_start)
        self._lose(year_start, Kind.YEAR_END, self.pot.carry_over(most, rule.last_day(year_start)))

    def _cap(self, earned: Event) -> None:
        """A cap stops the balance from growing. It never takes what was there before."""
        rules = self.account.rules.on(self.leave_type, earned.day)
        if rules and rules.max_balance:
            over = min(self.pot.balance - self._converted(rules.max_balance, earned.day), earned.amount)
            if over > 0:
                self.pot.add(-over)
                self._lose(earned.day, Kind.OVER_CAP, over)

    def _lose(self, day: date, kind: Kind, lost: Fraction) -> None:
        if lost:
            self.entries.append(Entry(day, kind, -lost, self.pot.balance))

    def _undated_lapse(self, day: date) -> date:
        year_end = self.account.policy.leave_year(day)[1]
        rule = _carry_into(self.account, self.leave_type, year_end + ONE_DAY)
        return year_end if rule.most else rule.last_day(year_end + ONE_DAY) or date.max

    def _converted(self, amount: Amount | None, day: date) -> Fraction:
        return self.account.rules.converted(amount, self.leave_type, day) if amount else _NONE
