"""What makes leave impossible, whatever the policy says. Each check yields all that it finds."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction

from hrms.calendars.days import Days
from hrms.leave.account import Account
from hrms.leave.balances import MOST_DAYS_AHEAD
from hrms.leave.charges import collide, gives_way_to_sickness
from hrms.leave.proposals import Proposal
from hrms.leave.requests import Request
from hrms.wording import counted, listed, spoken_day, spoken_days

_MOST_NAMED = 5


def nothing_to_judge(proposal: Proposal) -> str | None:
    """A fault that would make every other check meaningless."""
    account, wish, original = proposal.record, proposal.wish, proposal.original
    if wish.changes and not (original and original.holds_days):
        return f"{original.reference} is already {original.status}." if original else "That leave is gone."
    last, horizon = max(proposal.days, default=date.min), account.today + timedelta(MOST_DAYS_AHEAD)
    if last > horizon and not (original and last in original.days):
        return f"Leave can be booked up to {spoken_day(horizon)}, and this ends on {spoken_day(last)}."
    if original and proposal.purpose in ("cancel", "return"):
        is_idle = proposal.purpose == "cancel" and proposal.worked and not proposal.given_up
        return f"That would leave {original.reference} as it is." if is_idle else None
    if wish.leave_type not in account.policy.leave_types:
        return f"{account.policy.label(wish.leave_type)} is no longer in the leave policy."
    if not proposal.worked:
        holidays = account.calendar.holidays_among(wish.days)
        because = f" ({listed(holidays)})" if holidays else ""
        return f"You don't work on {spoken_days(wish.days)}{because}, so there is nothing to book."
    if outside := employment_problems(account, proposal.added):
        return outside[0]
    if account.rules.on(wish.leave_type, proposal.rules_day) is None:
        return f"{account.policy.label(wish.leave_type)} is not in the policy that holds on those days."
    return None


def impossibilities(account: Account, wanted: Request) -> Iterator[str]:
    """These bind HR too."""
    worked = account.calendar.worked(wanted.days)
    yield from employment_problems(account, worked)
    yield from _too_many_hours(account, worked)
    yield from _overlaps(account, wanted)


def employment_problems(account: Account, worked: Days) -> list[str]:
    outside = [day for day in worked if not account.person.is_employed_on(day)]
    return [f"{spoken_day(outside[0])} is outside the dates of employment on record."] if outside else []


def clashes(account: Account, wanted: Request) -> dict[str, list[date]]:
    """The days on which it can't be taken beside other leave, by that leave's id."""
    rivals = [
        other
        for other in account.requests
        if other.holds_days and other.id not in (wanted.id, wanted.replaces) and other.replaces != wanted.id
        if not other.days.keys().isdisjoint(wanted.days)
    ]
    found: dict[str, list[date]] = {}
    for day, part in wanted.days.items():
        there = [
            one for one in rivals if day in one.days and not _falls_ill_during(account, wanted, one, day)
        ]
        replaced = {
            one.replaces for one in there
        }  # a move and the leave that it replaces are never both taken
        shift = account.calendar.shift_on(day)
        outcomes = ([o for o in there if o.id not in replaced], [o for o in there if o.status == "approved"])
        if any(collide(shift, part, (one.days[day] for one in standing)) for standing in outcomes):
            for other in there:
                found.setdefault(other.id, []).append(day)
    return found


def _falls_ill_during(account: Account, wanted: Request, other: Request, day: date) -> bool:
    is_sickness = wanted.leave_type in account.policy.sick_types
    return is_sickness and gives_way_to_sickness(other.leave_type, day, account.rules)


def _too_many_hours(account: Account, worked: Days) -> Iterator[str]:
    for day, part in worked.items():
        if isinstance(part, int) and part > (minutes := account.calendar.shift_on(day).minutes):
            has, wants = (counted(Fraction(length, 60), "hour") for length in (minutes, part))
            yield f"{spoken_day(day)} has {has} of work, and this asks for {wants}."
            return


def _overlaps(account: Account, wanted: Request) -> Iterator[str]:
    found = clashes(account, wanted)
    for other in [one for one in account.requests if one.id in found][:_MOST_NAMED]:
        when = spoken_days({day: other.days[day] for day in found[other.id]}, account.calendar.is_worked)
        standing = "still open" if other.open_ended else other.status
        yield f"This overlaps {other.reference}, which is {standing} and covers {when}."
    if len(found) > _MOST_NAMED:
        yield f"It also overlaps {counted(len(found) - _MOST_NAMED, 'other request')}."
