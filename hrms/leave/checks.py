"""What makes leave impossible, whatever the policy says. Each check yields all that it finds."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction

from hrms.calendars.days import Days, Part
from hrms.leave.account import Account
from hrms.leave.balances import MOST_DAYS_AHEAD
from hrms.leave.charges import collide, gives_way_to_sickness
from hrms.leave.proposals import Proposal
from hrms.leave.requests import Request
from hrms.wording import counted, listed, spoken_day, spoken_days

_MOST_NAMED = 5


def nothing_to_judge(proposal: Proposal) -> str | None:
    """A fault that would make every other check meaningless."""
    faults = (check(proposal) for check in (_gone, _too_far_ahead, _idle, _not_employed, _no_such_type))
    return next(filter(None, faults), None)


def impossibilities(account: Account, wanted: Request) -> Iterator[str]:
    """These bind HR too."""
    worked = account.calendar.worked(wanted.days)
    yield from employment_problems(account, worked)
    yield from _too_many_hours(account, worked)
    yield from _overlaps(account, wanted)
    yield from _open_twice(account, wanted)


def employment_problems(account: Account, worked: Days) -> list[str]:
    outside = [day for day in worked if not account.person.is_employed_on(day)]
    return [f"{spoken_day(outside[0])} is outside the dates of employment on record."] if outside else []


def _gone(proposal: Proposal) -> str | None:
    original = proposal.original
    if proposal.wish.changes and not (original and original.holds_days):
        return f"{original.reference} is already {original.status}." if original else "That leave is gone."
    return None


def _too_far_ahead(proposal: Proposal) -> str | None:
    last, horizon = max(proposal.days, default=date.min), proposal.record.today + timedelta(MOST_DAYS_AHEAD)
    if last > horizon and not (proposal.original and last in proposal.original.days):
        return f"Leave can be booked up to {spoken_day(horizon)}, and this ends on {spoken_day(last)}."
    return None


def _idle(proposal: Proposal) -> str | None:
    """A move to a day off is a slip, and must not pass for a cancellation."""
    wish, original = proposal.wish, proposal.original
    if proposal.worked:
        changes_nothing = proposal.purpose == "cancel" and not proposal.given_up
        return f"That would leave {original.reference} as it is." if original and changes_nothing else None
    if original and proposal.purpose == "cancel":
        keeps_only_days_off = wish.days.keys() <= original.days.keys()
        if wish.cancelling or keeps_only_days_off:
            return None
    holidays = proposal.record.calendar.holidays_among(wish.days)
    because = f" ({listed(holidays)})" if holidays else ""
    return f"No work is due on {spoken_days(wish.days)}{because}, so there is nothing to book."


def _not_employed(proposal: Proposal) -> str | None:
    return next(iter(employment_problems(proposal.record, proposal.added)), None)


def _no_such_type(proposal: Proposal) -> str | None:
    account, leave_type = proposal.record, proposal.wish.leave_type
    if proposal.purpose in ("cancel", "return"):
        return None
    if leave_type not in account.policy.leave_types:
        return f"{account.policy.label(leave_type)} is no longer in the leave policy."
    if account.rules.on(leave_type, proposal.rules_day) is None:
        return f"{account.policy.label(leave_type)} is not in the policy that holds on those days."
    return None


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


def _open_twice(account: Account, wanted: Request) -> Iterator[str]:
    """Both would run on, and one "I'm back" would close only one of them."""
    for other in _rivals(account, wanted) if wanted.open_ended else []:
        if other.open_ended and other.days.keys().isdisjoint(account.calendar.worked(wanted.days)):
            yield f"{other.reference} is still open. Say when that ended first."


def clashes(account: Account, wanted: Request) -> dict[str, list[date]]:
    """The days on which it can't be taken beside other leave, by that leave's id."""
    rivals = [one for one in _rivals(account, wanted) if not one.days.keys().isdisjoint(wanted.days)]
    kept, found = _already_held(account, wanted), defaultdict(list)
    for day, part in wanted.days.items():
        there = [one for one in rivals if day in one.days and not _gives_way(account, one, wanted, day)]
        if part != kept.get(day) and _collides(account, day, part, there):
            for other in there:
                found[other.id].append(day)
    return found


def _already_held(account: Account, wanted: Request) -> Days:
    """Sickness may have fallen on a day of the leave that this changes. Keeping that day is no new clash."""
    replaced = account.request(wanted.replaces)
    is_the_same = replaced and replaced.holds_days and replaced.leave_type == wanted.leave_type
    return replaced.days if replaced and is_the_same else {}


def _rivals(account: Account, wanted: Request) -> list[Request]:
    others = (one for one in account.requests if one.holds_days and one.replaces != wanted.id)
    return [one for one in others if one.id not in (wanted.id, wanted.replaces)]


def _collides(account: Account, day: date, part: Part, there: list[Request]) -> bool:
    """A move and the leave that it replaces are never both taken, so each is tried without the other."""
    replaced, ids = {one.replaces for one in there}, {one.id for one in there}
    if_moved = [one.days[day] for one in there if one.id not in replaced]
    if_not = [one.days[day] for one in there if one.replaces not in ids]
    return any(collide(account.calendar.shift_on(day), part, taken) for taken in (if_moved, if_not))


def _gives_way(account: Account, other: Request, wanted: Request, day: date) -> bool:
    is_sickness = wanted.leave_type in account.policy.sick_types
    return is_sickness and gives_way_to_sickness(other.leave_type, day, account.rules)
