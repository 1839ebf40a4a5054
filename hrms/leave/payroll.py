"""What payroll needs to know of one person for one period."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from hrms.calendars.weeks import Time
from hrms.leave.account import Account
from hrms.leave.balances import balance_on
from hrms.leave.statement import excess_charges

_NO_TIME = Time(Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Unused:
    leave_type: str
    last_day: date
    balance: Fraction  # in the type's unit; negative if more was taken than earned


def taken_between(account: Account, first: date, last: date) -> dict[tuple[str, bool], Time]:
    """Approved leave, by the type that it is charged to and whether that is paid."""
    moves = [(c.request.leave_type, c.day, c.time) for c in account.charges if first <= c.day <= last]
    for target, charge in excess_charges(account, first, last):
        moves.append((charge.request.leave_type, charge.day, charge.time.times(Fraction(-1))))
        moves.append((target, charge.day, charge.time))
    totals: dict[tuple[str, bool], Time] = defaultdict(lambda: _NO_TIME)
    for leave_type, day, time in moves:
        rules = account.rules.on(leave_type, day)
        key = leave_type, rules.paid if rules else True
        totals[key] = Time(totals[key].days + time.days, totals[key].hours + time.hours)
    return {key: time for key, time in totals.items() if time.days}


def unused_on_leaving(account: Account, first: date, last: date) -> list[Unused]:
    """For each employment that ends in the period. Sick days are no leave that is owed."""
    ends = [period.last_day for period in account.person.employments if first <= period.last_day <= last]
    owed = [key for key in account.policy.leave_types if key not in account.policy.sick_types]
    figures = [(day, balance_on(account, key, day)) for day in ends for key in owed]
    return [Unused(found.leave_type, day, found.balance) for day, found in figures if found.balance]
