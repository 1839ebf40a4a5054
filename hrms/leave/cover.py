"""The colleague who stands in for someone on leave."""

from collections.abc import Iterator

from hrms.approvals.team import clashes
from hrms.calendars.days import Days
from hrms.leave.absences import away
from hrms.leave.proposals import Proposal
from hrms.people.directory import find_person
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.wording import spoken_days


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


def also_away(sitting: Sitting, cover: Person, person_id: int, days: Days) -> str | None:
    """The days of that person's leave on which their cover is away too."""
    absences = away(sitting, [cover], min(days), max(days)) if days else []
    return next((spoken_days(one.days) for one in clashes(absences, person_id, days)), None)
