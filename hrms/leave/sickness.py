"""What sickness brings with it: a certificate, a balance that runs out, and a day of return to be told."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from hrms.leave.account import Account
from hrms.leave.balances import shortfall
from hrms.leave.charges import Charge
from hrms.leave.requests import Request
from hrms.leave.runs import longest_run
from hrms.leave.statement import excess_charges
from hrms.wording import counted, measured


def certificate_reminder(account: Account, request: Request) -> str | None:
    rules = account.rules.on(request.leave_type, max(request.days))
    days = rules.certificate_after_days if rules else None
    if days is None or longest_run(account, request) <= days:
        return None
    return f"That is more than {counted(days, 'working day')} in a row, so please give HR a certificate."


def uncovered(account: Account, request: Request) -> Fraction:
    """How far it runs past its balance, where the policy names no type to take the rest."""
    if request.leave_type not in account.policy.sick_types:
        return Fraction(0)
    return shortfall(account.without(request.id), request, request.leave_type)


def consequences(account: Account, wanted: Request) -> Iterator[str]:
    """For the summary, before `wanted` is booked."""
    if wanted.leave_type not in account.policy.sick_types:
        return
    policy, after = account.policy, account.granting(wanted)
    for other in after.requests:
        overlaps = other.id != wanted.id and other.holds_days and other.days.keys() & wanted.days.keys()
        if overlaps and (back := account.cost_of(other) - after.cost_of(other)) > 0:
            amount = measured(back, policy.unit(other.leave_type))
            yield f"You get {amount} of {policy.label(other.leave_type)} back from {other.reference}."
    for leave_type, amount in _passed_on(
        after, wanted, excess_charges(after, min(wanted.days), max(wanted.days))
    ):
        yield f"Beyond your balance, {amount} will be charged to {policy.label(leave_type)}."
    if short := uncovered(account, wanted):
        amount = measured(short, policy.unit(wanted.leave_type))
        yield f"This goes {amount} past your balance. That doesn't stop it, and HR will be told."


def _passed_on(
    account: Account, wanted: Request, excess: Iterator[tuple[str, Charge]]
) -> list[tuple[str, str]]:
    totals: dict[str, Fraction] = defaultdict(Fraction)
    for leave_type, charge in excess:
        if charge.request.id == wanted.id:
            totals[leave_type] += charge.time.counted_in(account.policy.unit(leave_type))
    return [(key, measured(total, account.policy.unit(key))) for key, total in totals.items()]
