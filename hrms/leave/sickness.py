"""What sickness brings with it: a certificate, a balance that runs out, and a day of return to be told."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from hrms.calendars.weeks import Amount
from hrms.leave.account import Account
from hrms.leave.balances import shortfall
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
    """How far it runs past its balance, and past that of the type which the policy names for the rest."""
    sick_type, day = request.leave_type, max(request.days)
    if sick_type not in account.policy.sick_types:
        return Fraction(0)
    account, rules = account.without(request.id), account.rules.on(sick_type, day)
    short = shortfall(account, request, sick_type)
    if rules and rules.excess_to:
        passed_on = Amount(shortfall(account, request, rules.excess_to), account.policy.unit(rules.excess_to))
        short += account.rules.converted(passed_on, sick_type, day)
    return short


def consequences(account: Account, wanted: Request) -> Iterator[str]:
    """For the summary, before `wanted` is booked."""
    if wanted.leave_type not in account.policy.sick_types:
        return
    after = account.granting(wanted)
    yield from _given_back(account, after, wanted)
    yield from _passed_on(after, wanted)
    if short := uncovered(account, wanted):
        amount = measured(short, account.policy.unit(wanted.leave_type))
        yield f"This goes {amount} past your balance. That doesn't stop it, and HR will be told."


def _given_back(before: Account, after: Account, wanted: Request) -> Iterator[str]:
    for other in after.requests:
        overlaps = other.id != wanted.id and other.holds_days and other.days.keys() & wanted.days.keys()
        if overlaps and (back := before.cost_of(other) - after.cost_of(other)) > 0:
            amount = measured(back, after.policy.unit(other.leave_type))
            yield f"You get {amount} of {after.policy.label(other.leave_type)} back from {other.reference}."


def _passed_on(after: Account, wanted: Request) -> Iterator[str]:
    policy = after.policy
    totals: dict[str, Fraction] = defaultdict(Fraction)
    for target, charge in excess_charges(after, min(wanted.days), max(wanted.days)):
        if charge.request.id == wanted.id:
            totals[target] += charge.time.counted_in(policy.unit(target))
    for target, total in totals.items():
        amount = measured(total, policy.unit(target))
        yield f"Beyond your balance, {amount} will be charged to {policy.label(target)}."
