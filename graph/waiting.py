"""What waits for one approver, in brief. The work is bounded by what is shown, not by what waits."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from graph.views import RequestView, request_view
from hrms.approvals.askings import asked_of, count_asked_of
from hrms.approvals.roster import Roster
from hrms.approvals.routing import Route, route_of
from hrms.approvals.team import clashes, team_with_leave
from hrms.leave.absences import Absence, away
from hrms.leave.account import Account, accounts_of
from hrms.leave.quotes import left_after
from hrms.leave.requests import Request
from hrms.people.directory import names_of
from hrms.policy.versions import policy_history
from hrms.record import Sitting


@dataclass(frozen=True)
class Waiting:
    request: RequestView
    balance_after: str
    also_away: list[str]  # the names of those in the team whose leave then is approved


@dataclass(frozen=True)
class Later:
    reference: str
    employee: str
    first_day: date


@dataclass(frozen=True)
class Inbox:
    soonest: list[Waiting]
    later: list[Later]
    left_out: int

    @property
    def total(self) -> int:
        return len(self.soonest) + len(self.later) + self.left_out


@dataclass(frozen=True)
class _Theirs:
    account: Account
    request: Request
    route: Route

    @property
    def manager_id(self) -> int | None:
        return self.account.person.terms_on(min(self.request.days)).manager_id


def waiting_for(sitting: Sitting, person_id: int, in_full: int, listed: int) -> Inbox:
    """The leave that starts soonest first."""
    if not (asked := asked_of(sitting, person_id, in_full + listed)):
        return Inbox([], [], 0)
    theirs = _still_theirs(sitting, person_id, asked[:in_full])
    absences = _absences_by_team(sitting, theirs)
    shown = [_in_brief(sitting, one, absences[one.manager_id]) for one in theirs]
    more = count_asked_of(sitting, person_id) - len(asked) if len(asked) == in_full + listed else 0
    return Inbox(shown, _listed(sitting, asked[in_full:]), more)


def _listed(sitting: Sitting, asked: list[Request]) -> list[Later]:
    """Only what their card has already told them, as it isn't checked that each is still theirs."""
    names = names_of(sitting, {one.person_id for one in asked}) if asked else {}
    return [Later(one.reference, names[one.person_id], min(one.days)) for one in asked]


def to_decide(sitting: Sitting, person_id: int, most: int) -> list[RequestView]:
    theirs = _still_theirs(sitting, person_id, asked_of(sitting, person_id, most))
    return [request_view(sitting, one.account, one.request, one.route) for one in theirs]


def search(sitting: Sitting, person_id: int, words: str, most: int) -> tuple[list[Request], int]:
    """By reference, or by part of the employee's name. Also how many more there are."""
    asked, wanted = asked_of(sitting, person_id), words.casefold()
    people = Roster(sitting, policy_history(sitting).current).people(one.person_id for one in asked)
    named = {one.id for one in people if wanted in one.name.casefold()}
    found = [one for one in asked if one.person_id in named or one.reference.casefold() == wanted]
    return [one.request for one in _still_theirs(sitting, person_id, found[:most])], len(found[most:])


def _still_theirs(sitting: Sitting, person_id: int, asked: list[Request]) -> list[_Theirs]:
    if not (waiting := [one for one in asked if one.awaits_decision]):
        return []
    roster = Roster(sitting, policy_history(sitting).current)
    people = roster.people(one.person_id for one in waiting)
    accounts = {account.person.id: account for account in accounts_of(sitting, people)}
    routed = (
        _Theirs(account, one, route_of(roster, account.person, one))
        for one in waiting
        if (account := accounts.get(one.person_id))
    )
    return [one for one in routed if person_id in (able.id for able in one.route.approvers())]


def _absences_by_team(sitting: Sitting, theirs: list[_Theirs]) -> dict[int | None, list[Absence]]:
    days: dict[int, list[date]] = defaultdict(list)
    for one in theirs:
        if one.manager_id and not one.request.is_cancellation:
            days[one.manager_id] += one.request.days
    found: dict[int | None, list[Absence]] = defaultdict(list)
    for manager_id, wanted in days.items():
        first, last = min(wanted), max(wanted)
        found[manager_id] = away(
            sitting, team_with_leave(sitting, manager_id, first, last, "approved"), first, last
        )
    return found


def _in_brief(sitting: Sitting, one: _Theirs, absences: list[Absence]) -> Waiting:
    account, request = one.account, one.request
    days = {} if request.is_cancellation else account.calendar.worked(request.days)
    return Waiting(
        request_view(sitting, account, request, one.route),
        left_after(account, account.outcome_of(request)),
        [clash.name for clash in clashes(absences, request.person_id, days)],
    )
