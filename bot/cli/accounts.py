"""One person's leave, in words for HR."""

from collections.abc import Iterator
from datetime import date

from bot.cli.terminal import table
from hrms.leave.account import Account
from hrms.leave.balances import balance_on
from hrms.leave.quotes import when
from hrms.leave.requests import Request
from hrms.wording import figure, measured, spoken_day


def described(account: Account, request: Request) -> str:
    return f"{_named(account, request)}, costing {_cost(account, request)}"


def request_table(account: Account) -> Iterator[str]:
    requests = sorted((*account.requests, *account.cancellations), key=lambda one: min(one.days))
    rows = [
        (one.reference, one.status, _purpose(account, one), _days(account, one), _cost(account, one))
        for one in requests
    ]
    return table([("Reference", "Status", "What", "Days", "Cost"), *rows])


def changed_requests(before: Account, after: Account) -> Iterator[str]:
    """One act can touch several: a move and what it moves, or sickness and the vacation that it falls in."""
    for request in after.requests:
        was = before.request(request.id)
        if was is None:
            yield f"Booked {described(after, request)}."
        elif was.status != request.status:
            yield f"{_named(after, request)} is now {request.status}, not {was.status}."
        elif described(before, was) != described(after, request):
            yield f"Now {described(after, request)}, not {_cost(before, was)}."
    for waiting in (one for one in before.cancellations if one.status == "pending"):
        if (ended := after.request(waiting.id)) and ended.status != "pending":
            yield f"The request to cancel, {waiting.reference}, is now {ended.status}."


def balance_line(account: Account, leave_type: str, day: date) -> str:
    figures, unit = balance_on(account, leave_type, day), account.policy.unit(leave_type)
    balance = "no balance is kept" if figures.balance is None else measured(figures.balance, unit)
    held = (("booked for later", figures.booked), ("pending", figures.pending))
    rest = "".join(f"; {figure(amount)} {word}" for word, amount in held if amount)
    return f"{account.policy.label(leave_type)} on {spoken_day(day)}: {balance}{rest}."


def _named(account: Account, request: Request) -> str:
    return f"{request.reference}, {account.policy.label(request.leave_type)}, {_days(account, request)}"


def _purpose(account: Account, request: Request) -> str:
    label, original = account.policy.label(request.leave_type), account.request(request.replaces)
    if original is None:
        return label
    if request.is_cancellation:
        return f"{'Shortens' if request.kept else 'Cancels'} {original.reference}"
    return f"{label}, in place of {original.reference}"


def _days(account: Account, request: Request) -> str:
    if request.kept:
        return f"Keeps {when(account, request.kept)}"
    return when(account, request.days) + (", still open" if request.open_ended else "")


def _cost(account: Account, request: Request) -> str:
    if request.is_cancellation:
        return ""
    return measured(account.cost_of(request), account.policy.unit(request.leave_type))
