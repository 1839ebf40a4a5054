"""HR cancels someone's leave by its days, with no need of its reference."""

from datetime import date

from hrms.batches import Batch
from hrms.calendars.days import Days, whole_days
from hrms.errors import Mistake
from hrms.leave.account import Account, load_account
from hrms.leave.interventions import cancel_for
from hrms.leave.requests import Request
from hrms.wording import spoken_day


def cancel_between(batch: Batch, account: Account, first: date, last: date | None) -> None:
    for leave, days in leave_between(account, first, last):
        # Cancelling one request withdraws any change to it, which may be on these days too.
        still = load_account(batch.sitting, leave.person_id).request(leave.id)
        if still and still.holds_days:
            cancel_for(batch, leave.reference, days)


def leave_between(account: Account, first: date, last: date | None) -> list[tuple[Request, Days]]:
    """Each with its days to cancel. Without `last`, it is the leave on the first day, up to its end."""
    found = []
    for leave in (one for one in account.requests if one.holds_days):
        days = whole_days(first, last or max(leave.days))
        working = account.calendar.worked(leave.days)
        if (last or first in leave.days) and days.keys() & (working or leave.days).keys():
            found.append((leave, days))
    if not found:
        span = f"from {spoken_day(first)} to {spoken_day(last)}" if last else f"on {spoken_day(first)}"
        raise Mistake("first", f"{account.person.name} has no leave {span}.")
    return found
