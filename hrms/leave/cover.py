"""The colleague who stands in for someone on leave."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from hrms.approvals.team import clashes
from hrms.calendars.days import Days
from hrms.leave.absences import away
from hrms.leave.account import load_account
from hrms.leave.proposals import Proposal
from hrms.leave.requests import request_by_id
from hrms.people.directory import find_person
from hrms.people.person import Person
from hrms.receipts import Receipt
from hrms.record import Sitting
from hrms.wording import spoken_days

_CHANGES = ("booked", "shortened", "cancelled", "restored")


class CoverNews(NamedTuple):
    cover_id: int
    employee: str
    when: str
    is_needed: bool


def cover_for(sitting: Sitting, proposal: Proposal) -> Person | None:
    """One who was named for the leave that this changes, and can't cover the new days, is dropped."""
    cover_id = proposal.request.cover_id
    cover = find_person(sitting, cover_id) if cover_id else None
    return cover if cover and all(map(cover.is_employed_on, proposal.worked)) else None


def cover_problems(sitting: Sitting, proposal: Proposal) -> Iterator[str]:
    if proposal.wish.cover_id == proposal.wish.person_id:
        yield "You can't be your own cover. Choose a colleague, or nobody."
    elif proposal.wish.cover_id and not cover_for(sitting, proposal):
        yield "Your cover must be someone who works here on those days. Choose a colleague, or nobody."


def news_for_cover(sitting: Sitting, receipt: Receipt) -> CoverNews | None:
    """Of leave that is booked, cut or cancelled. Like any colleague, they learn only the days."""
    if receipt.kind not in _CHANGES or receipt.request_id is None:
        return None
    leave = request_by_id(sitting, receipt.request_id)
    if leave.cover_id is None or leave.status not in ("approved", "cancelled"):
        return None
    account = load_account(sitting, leave.person_id)
    moves = (one for one in account.requests if one.replaces == leave.id and one.status == "approved")
    days = account.calendar.worked(leave.days)
    if max(days, default=date.min) < account.today or any(one.cover_id == leave.cover_id for one in moves):
        return None
    shown: Days = {day: "full" if isinstance(part, int) else part for day, part in days.items()}
    return CoverNews(
        leave.cover_id,
        account.person.name,
        spoken_days(shown, account.calendar.is_worked),
        is_needed=leave.status == "approved",
    )


def also_away(sitting: Sitting, cover: Person, person_id: int, days: Days) -> str | None:
    """The days of that person's leave on which their cover is away too."""
    absences = away(sitting, [cover], min(days), max(days)) if days else []
    return next((spoken_days(one.days) for one in clashes(absences, person_id, days)), None)
