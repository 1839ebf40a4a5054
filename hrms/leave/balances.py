"""The figures that people ask for, read off a statement."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from hrms.leave.account import Account
from hrms.leave.events import LOST, TAKEN, Kind
from hrms.leave.ledger import Entry
from hrms.leave.requests import Request
from hrms.leave.statement import statement, statement_tail

MOST_DAYS_AHEAD = 2 * 366  # a date beyond this is far more likely a slip than a plan

_NONE = Fraction(0)


@dataclass(frozen=True)
class Balance:
    leave_type: str
    balance: Fraction | None  # as the day ends, counting approved leave only; None: the type has none
    booked: Fraction  # approved, after that day
    pending: Fraction


def has_balance(account: Account, leave_type: str, day: date) -> bool:
    rules = account.rules.on(leave_type, day)
    return rules is None or rules.has_balance


def balance_on(account: Account, leave_type: str, day: date) -> Balance:
    unit = account.policy.unit(leave_type)
    later = (charge.time for charge in account.charges_to(leave_type) if charge.day > day)
    pending = (r for r in account.requests if r.status == "pending" and r.leave_type == leave_type)
    is_counted = has_balance(account, leave_type, day)
    return Balance(
        leave_type,
        closing(statement_tail(account, leave_type, day, day), day) if is_counted else None,
        sum((time.counted_in(unit) for time in later), _NONE),
        sum(map(account.cost_of, pending), _NONE),
    )


def available_on(account: Account, leave_type: str, day: date, *also: Request) -> Fraction:
    """How much more could be taken on `day` without sinking leave that is held for later."""
    return min(_headroom(outcome.granting(*also), leave_type, day) for outcome in outcomes(account))


def changes_by(account: Account, leave_type: str, day: date, *also: Request) -> tuple[Fraction, Fraction]:
    """What is granted, and what lapses, after today and up to `day`."""
    entries = statement(next(outcomes(account)).granting(*also), leave_type, account.today, day)
    coming = [entry for entry in entries if entry.day > account.today and entry.kind not in TAKEN]
    lapsed = -sum((entry.change for entry in coming if entry.kind in LOST), _NONE)
    return sum((entry.change for entry in coming), lapsed), lapsed


def lapsing(account: Account, leave_type: str, since: date, to: date) -> list[Entry]:
    """What will be lost after the one day and up to the other, unless more leave is booked."""
    entries = statement_tail(next(outcomes(account)), leave_type, since, to)
    return [entry for entry in entries if entry.kind in LOST and entry.day > since]


def shortfall(account: Account, wanted: Request, leave_type: str) -> Fraction:
    """The deepest debt past the overdraft that `wanted` would cause or add to, then or later."""
    return max(_deepened(outcome, wanted, leave_type) for outcome in outcomes(account))


def outcomes(account: Account) -> Iterator[Account]:
    """Pending days are held. One that would give days back, a move or sickness, may yet be denied.

    The first has everything approved. Then come none of those in doubt, and each of them alone.
    """
    pending = [request for request in account.requests if request.status == "pending"]
    yield account.if_all_approved
    in_doubt = [one for one in pending if one.replaces or one.leave_type in account.policy.sick_types]
    plain = [one for one in pending if one not in in_doubt]
    if in_doubt:
        yield account.granting(*plain)
    if len(in_doubt) > 1:
        yield from (account.granting(*plain, one) for one in in_doubt)


def closing(entries: list[Entry], day: date) -> Fraction:
    return next((entry.balance for entry in reversed(entries) if entry.day <= day), _NONE)


def _headroom(account: Account, leave_type: str, day: date) -> Fraction:
    entries = statement_tail(account, leave_type, day, _horizon(account, leave_type, day))
    lowest, lost = closing(entries, day), _NONE
    for entry in (entry for entry in entries if entry.day > day):
        if entry.kind is Kind.OPENING:
            break
        if entry.kind in LOST:
            lost -= entry.change
        # Days that would lapse can be taken first, whatever is owed after they are gone.
        lowest = min(lowest, lost + max(entry.balance, _NONE) if lost else entry.balance)
    return lowest


def _deepened(account: Account, wanted: Request, leave_type: str) -> Fraction:
    first, last = min(wanted.days), _horizon(account, leave_type, max(wanted.days))
    after = statement(account.granting(wanted), leave_type, first, last)
    owing = [entry for entry in after if entry.day >= first and entry.change < 0 and entry.balance < 0]
    before = statement(account, leave_type, first, last) if owing else []
    debts = (
        min(closing(before, entry.day), -_overdraft(account, leave_type, entry.day)) - entry.balance
        for entry in owing
    )
    return max([_NONE, *debts])


def _overdraft(account: Account, leave_type: str, day: date) -> Fraction:
    rules = account.rules.on(leave_type, day)
    return account.rules.converted(rules.overdraft, leave_type, day) if rules and rules.overdraft else _NONE


def _horizon(account: Account, leave_type: str, day: date) -> date:
    """The last day on which something that is already known takes from a balance."""
    changes = [
        account.person.employments[-1].last_day,
        *(span.first for span in account.rules.spans(leave_type)),
    ]
    near = [one for one in changes if one <= account.today + timedelta(MOST_DAYS_AHEAD)]
    leave = [max(request.days) for request in account.requests if request.holds_days]
    return max([day, *near, *leave, *(one.day for one in account.adjustments)])
