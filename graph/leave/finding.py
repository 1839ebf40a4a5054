"""Which of a person's leave a message means, and what it would make of it."""

import re
from datetime import date, timedelta

from graph.leave.drafts import Candidate
from graph.reading.reading import Reading
from hrms.calendars.days import ONE_DAY, Days, days_beyond, whole_days
from hrms.leave.account import Account
from hrms.leave.quotes import when
from hrms.leave.requests import Request

_RECENT = timedelta(days=60)
_MOST_CANDIDATES = 10
_PLACES = ("first", "second", "third", "fourth", "fifth")
_AROUND_A_CHOICE = ("the", "one", "leave", "please", "thanks")


def leave_meant(account: Account, reading: Reading) -> tuple[list[Candidate], bool]:
    """And whether they fit what was said. If nothing does, the likeliest are offered."""
    held = [request for request in account.requests if request.holds_days]
    if reading.back_on:
        running = _running(account, held, reading.back_on)
        return [_ended(account, request, reading.back_on) for request in running], True
    if named := _named(account, held, reading):
        return [_candidate(account, request, reading) for request in named[:_MOST_CANDIDATES]], True
    likeliest = _likeliest(account, held, reading.leave_type)
    is_vague = not (reading.which or reading.reference or reading.doubt)
    fits = is_vague and all(reading.leave_type in (None, request.leave_type) for request in likeliest)
    return [
        _candidate(account, request, reading, fits=fits) for request in likeliest[:_MOST_CANDIDATES]
    ], fits


def leave_restated(account: Account, reading: Reading) -> Request | None:
    """Hours or a half on a day that is already booked correct that leave, and are no second charge."""
    named = account.calendar.worked(reading.days)
    for held in (
        one for one in account.requests if one.holds_days and named and named.keys() <= one.days.keys()
    ):
        parts = [{part, held.days[day]} for day, part in named.items()]
        if held.open_ended and reading.leave_type == held.leave_type:
            return held
        is_a_correction = {"am", "pm"} not in parts and any(len(both) > 1 for both in parts)
        if is_a_correction and not held.open_ended and reading.leave_type in (None, held.leave_type):
            return held
    return None


def picked(candidates: list[Candidate], reading: Reading, text: str) -> int | None:
    """The one that a typed reply singles out, by its place, reference, days or type."""
    words = [word for word in re.findall(r"[\w-]+", text.lower()) if word not in _AROUND_A_CHOICE]
    places = {one.reference.lower(): place for place, one in enumerate(candidates)}
    places |= dict(zip(_PLACES, range(len(candidates)), strict=False)) | {"last": len(candidates) - 1}
    if len(words) == 1 and words[0] in places:
        return places[words[0]]
    is_short = reading.follow_up or len(words) == 1  # anything longer is a new request
    if not (is_short and (reading.days or reading.leave_type)):
        return None
    fitting = [
        place
        for place, one in enumerate(candidates)
        if reading.leave_type in (None, one.leave_type)
        and (not reading.days or reading.days.keys() & one.held.keys())
    ]
    return fitting[0] if len(fitting) == 1 else None


def _named(account: Account, held: list[Request], reading: Reading) -> list[Request]:
    if reading.reference:
        return [request for request in held if request.reference == reading.reference]
    days = account.calendar.worked(reading.which).keys()
    on_those_days = [request for request in held if days & request.days.keys()]
    return [one for one in on_those_days if one.leave_type == reading.leave_type] or on_those_days


def _likeliest(account: Account, held: list[Request], leave_type: str | None) -> list[Request]:
    coming = [one for one in held if one.status == "pending" or max(one.days) >= account.today]
    recent = [one for one in reversed(held) if max(one.days) >= account.today - _RECENT]
    of_type = ([one for one in some if one.leave_type == leave_type] for some in (coming, recent))
    return next(filter(None, (*of_type, coming, recent)), [])


def _running(account: Account, held: list[Request], back_on: date) -> list[Request]:
    begun = [request for request in held if min(request.days) <= max(account.today, back_on - ONE_DAY)]
    return [one for one in begun if one.open_ended] or [one for one in begun if max(one.days) >= back_on]


def _ended(account: Account, request: Request, back_on: date) -> Candidate:
    until_then = whole_days(min(request.days), back_on - ONE_DAY)
    if request.open_ended and until_then:
        return _as_candidate(account, request, {day: request.days.get(day, "full") for day in until_then})
    return _as_candidate(account, request, days_beyond(request.days, until_then), cancelling=True)


def _candidate(account: Account, request: Request, reading: Reading, *, fits: bool = True) -> Candidate:
    days = reading.outcome(request.days) if reading.outcome and fits else None
    if reading.intent == "cancel":
        remaining = days_beyond(request.days, reading.which) if days is None else days
        return _as_candidate(
            account, request, days_beyond(request.days, remaining) or request.days, cancelling=True
        )
    candidate = _as_candidate(account, request, days, cancelling=False)
    if days is None and fits and reading.leave_type not in (None, request.leave_type):
        return candidate.model_copy(update={"leave_type": reading.leave_type, "days": request.days})
    return candidate


def _as_candidate(
    account: Account, request: Request, days: Days | None, *, cancelling: bool = False
) -> Candidate:
    waiting = ", waiting" if request.status == "pending" else ""
    return Candidate(
        id=request.id,
        reference=request.reference,
        label=f"{account.policy.label(request.leave_type)}, {when(account, request.days)}{waiting}",
        leave_type=request.leave_type,
        held=request.days,
        days=days,
        cancelling=cancelling,
        # A reason that no approver was shown is not carried to one.
        reason=request.reason if request.steps and not cancelling else None,
    )
