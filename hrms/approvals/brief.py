"""What an approver needs beside the request itself."""

from dataclasses import dataclass
from datetime import date

from hrms.approvals.askings import askings_of
from hrms.approvals.routing import Route
from hrms.approvals.team import Clash, clashes, team_with_leave
from hrms.calendars.days import Days
from hrms.calendars.work_calendar import today_for
from hrms.leave.absences import asking_to_be_away, away
from hrms.leave.account import Account
from hrms.leave.cover import also_away
from hrms.leave.quotes import balance_after
from hrms.leave.requests import Request
from hrms.record import Sitting


@dataclass(frozen=True)
class Brief:
    balance_after: str
    team_away: list[Clash] | None  # None for a cancellation, and for someone who is in no team
    cover_away: str | None
    others: list[str]  # who may decide it too
    waiting_since: date | None  # once they have been reminded, or it has been escalated


def brief_for(route: Route, account: Account, request: Request, approver_id: int) -> Brief:
    sitting = route.roster.sitting
    days = {} if request.is_cancellation else account.calendar.worked(request.days)
    cover = route.roster.person(request.cover_id) if request.cover_id else None
    return Brief(
        balance_after(account, account.outcome_of(request)),
        _team_away(sitting, account, days),
        also_away(sitting, cover, request.person_id, days) if cover else None,
        [one.name for one in route.approvers() if one.id != approver_id],
        _waiting_since(sitting, account, request, approver_id),
    )


def _team_away(sitting: Sitting, account: Account, days: Days) -> list[Clash] | None:
    if not (days and (manager_id := account.person.terms_on(min(days)).manager_id)):
        return None
    first, last, person_id = min(days), max(days), account.person.id
    team = [
        one
        for one in team_with_leave(sitting, manager_id, first, last, "approved", "pending")
        if one.id != person_id
    ]
    asking = clashes(asking_to_be_away(sitting, team, first, last), person_id, days) if team else []
    booked = clashes(away(sitting, team, first, last), person_id, days) if team else []
    return [*booked, *(one._replace(is_booked=False) for one in asking)]


def _waiting_since(sitting: Sitting, account: Account, request: Request, approver_id: int) -> date | None:
    askings = askings_of(sitting, request.id)
    is_late = request.escalated_to or any(one.reminded_at for one in askings if one.person_id == approver_id)
    return (
        today_for(account.person, account.policy, request.recorded_at)
        if is_late and request.recorded_at
        else None
    )
