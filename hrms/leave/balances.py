"""The figures that people ask for, read off a statement."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from hrms.calendars.days import Days
from hrms.leave.account import Account
from hrms.leave.requests import Status
from hrms.leave.statement import Entry, Kind, statement

_NONE = Fraction(0)


@dataclass(frozen=True)
class Balance:
    leave_type: str
    balance: Fraction  # as the day ends, counting approved leave only
    booked: Fraction  # approved, after that day
    pending: Fraction


def balance_on(account: Account, leave_type: str, day: date) -> Balance:
    approved = _leave(account, leave_type, "approved")
    later = [{on: part for on, part in days.items() if on > day} for days in approved]
    return Balance(
        leave_type,
        _closing(statement(account, leave_type, approved, day, day), day),
        sum(map(account.calendar.cost, later), _NONE),
        sum(map(account.calendar.cost, _leave(account, leave_type, "pending")), _NONE),
    )


def available_on(account: Account, leave_type: str, day: date, also: Days | None = None) -> Fraction:
    """How much more could be taken on `day` without sinking leave that is held for later."""
    held = _leave(account, leave_type, "approved", "pending") + ([also] if also else [])
    entries = statement(account, leave_type, held, day, max([day, *map(max, held)]))
    lowest = running = _closing(entries, day)
    for entry in (entry for entry in entries if entry.day > day):
        if entry.kind is Kind.OPENING:
            break
        if entry.kind in (Kind.GRANT, Kind.LEAVE):  # days that would lapse can still be taken first
            running += entry.change
            lowest = min(lowest, running)
    return lowest


def changes_by(account: Account, leave_type: str, day: date, also: Days) -> tuple[Fraction, Fraction]:
    """The days that are granted, and those that lapse, after today and up to `day`."""
    held = [*_leave(account, leave_type, "approved", "pending"), also]
    coming = [e for e in statement(account, leave_type, held, account.today, day) if e.day > account.today]
    granted = sum((entry.change for entry in coming if entry.kind is Kind.GRANT), _NONE)
    lapsed = -sum((entry.change for entry in coming if entry.kind in (Kind.YEAR_END, Kind.EXPIRY)), _NONE)
    return granted, lapsed


def shortfall(account: Account, leave_type: str, days: Days) -> Fraction:
    """The deepest debt that `days` would cause or add to, on their own dates or on later leave's."""
    held = _leave(account, leave_type, "approved", "pending")
    first, last = min(days), max(map(max, [days, *held]))
    without = statement(account, leave_type, held, first, last)
    debts = [
        min(_closing(without, entry.day), _NONE) - entry.balance
        for entry in statement(account, leave_type, [*held, days], first, last)
        if entry.kind is Kind.LEAVE and entry.day >= first and entry.balance < 0
    ]
    return max([_NONE, *debts])


def _leave(account: Account, leave_type: str, *statuses: Status) -> list[Days]:
    return [r.days for r in account.requests if r.leave_type == leave_type and r.status in statuses]


def _closing(entries: list[Entry], day: date) -> Fraction:
    return next((entry.balance for entry in reversed(entries) if entry.day <= day), _NONE)
