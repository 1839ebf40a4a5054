"""Every change to a request. Each locks the person, checks again, and may safely run twice."""

from dataclasses import replace
from typing import Literal

from sqlalchemy import insert, update

from hrms import receipts
from hrms.calendars.days import Days, shared_days
from hrms.leave.account import Account, load_account
from hrms.leave.approvers import approvers
from hrms.leave.checks import balance_problems, employment_problems, rule_problems
from hrms.leave.quotes import Quote, approver_problems, quote
from hrms.leave.requests import Request, day_columns, find_request, request_by_id
from hrms.people.directory import lock_person
from hrms.record import Sitting
from hrms.tables import requests

Verdict = Literal["approved", "denied"]


class OutOfDate(Exception):
    """What the person acted on is no longer how things stand."""


class NotAllowed(Exception):
    """This person may not do that to this request."""


class CannotApprove(Exception):
    def __init__(self, problems: list[str]) -> None:
        self.problems = problems


def submit(
    sitting: Sitting,
    request_id: str,
    person_id: int,
    leave_type: str,
    days: Days,
    reason: str | None,
    agreed: Quote,
) -> Request:
    """Holds the days, provided that they still pass, on the terms that the employee was shown."""
    lock_person(sitting, person_id)
    if submitted := find_request(sitting, request_id):
        return submitted
    account = load_account(sitting, person_id)
    if (
        rule_problems(account, leave_type, days)
        or balance_problems(account, leave_type, days)
        or approver_problems(sitting, account, leave_type)
        or quote(sitting, account, leave_type, days).terms != agreed.terms
    ):
        raise OutOfDate
    sitting.db.execute(
        insert(requests).values(
            id=request_id,
            person_id=person_id,
            leave_type=leave_type,
            reason=reason,
            status="pending",
            steps=account.policy.leave_types[leave_type].approval,
            step=0,
            asked=[],
            recorded_at=sitting.now,
            **day_columns(_claimed(account, days)),
        )
    )
    request = request_by_id(sitting, request_id)
    _issue(sitting, account, request, "submitted", actor_id=person_id)
    return _ask(sitting, account, request)


def decide(
    sitting: Sitting, request_id: str, step: int, approver_id: int, verdict: Verdict, note: str | None
) -> Request:
    account, request = _locked(sitting, request_id)
    if not request.awaits_decision or request.step != step:
        raise OutOfDate
    if approver_id not in _entitled(sitting, account, request):
        raise NotAllowed
    if verdict == "approved" and (problems := _problems_at_approval(account, request)):
        raise CannotApprove(problems)
    _issue(sitting, account, request, "decided", actor_id=approver_id, step=step, verdict=verdict)
    if verdict == "denied":
        return _change(
            sitting, request, status="denied", decided_by=approver_id, decision_note=note, asked=[]
        )
    return _ask(sitting, account, _change(sitting, request, step=step + 1, decided_by=approver_id, asked=[]))


def book(sitting: Sitting, request_id: str) -> Request:
    account, request = _locked(sitting, request_id)
    if not request.awaits_booking:
        return request
    _issue(sitting, account, request, "booked")
    return _change(sitting, request, status="approved")


def withdraw(sitting: Sitting, request_id: str, person_id: int) -> Request:
    account, request = _locked(sitting, request_id)
    if person_id != request.person_id:
        raise NotAllowed
    if not request.awaits_decision:
        raise OutOfDate
    _issue(sitting, account, request, "withdrawn", actor_id=person_id)
    return _change(sitting, request, status="withdrawn", decided_by=None, asked=[])


def reassign(sitting: Sitting, request_id: str) -> Request:
    """Asks whoever may decide now, if that is no longer who was asked."""
    return _ask(sitting, *_locked(sitting, request_id))


def _locked(sitting: Sitting, request_id: str) -> tuple[Account, Request]:
    person_id = request_by_id(sitting, request_id).person_id
    lock_person(sitting, person_id)
    account = load_account(sitting, person_id)
    return account, next(request for request in account.requests if request.id == request_id)


def _claimed(account: Account, days: Days) -> Days:
    """The days to store. Days off in between are kept, since a later fact may make them working days.

    One that another request already spans is left to that request, or it could then be charged twice.
    """
    worked = account.calendar.worked(days)
    taken = {day for other in account.requests if other.holds_days for day in shared_days(days, other.days)}
    return {day: part for day, part in days.items() if min(worked) <= day <= max(worked) and day not in taken}


def _problems_at_approval(account: Account, request: Request) -> list[str]:
    """Notice was judged on submission. Undecided requests don't count, or two could block each other."""
    decided = [other for other in account.requests if not other.awaits_decision]
    return [
        *employment_problems(account, account.calendar.worked(request.days)),
        *balance_problems(replace(account, requests=decided), request.leave_type, request.days),
    ]


def _entitled(sitting: Sitting, account: Account, request: Request) -> list[int]:
    return [p.id for p in approvers(sitting, account.person, account.policy, request.steps[request.step])]


def _ask(sitting: Sitting, account: Account, request: Request) -> Request:
    if not request.awaits_decision or (entitled := _entitled(sitting, account, request)) == list(
        request.asked
    ):
        return request
    newly = [person_id for person_id in entitled if person_id not in request.asked]
    _issue(sitting, account, request, "asked", step=request.step, approvers=newly)
    return _change(sitting, request, asked=entitled)


def _change(sitting: Sitting, request: Request, **values: object) -> Request:
    sitting.db.execute(update(requests).where(requests.c.id == request.id).values(values))
    return request_by_id(sitting, request.id)


def _issue(
    sitting: Sitting,
    account: Account,
    request: Request,
    kind: receipts.Kind,
    actor_id: int | None = None,
    **detail: object,
) -> None:
    receipts.issue(
        sitting,
        kind,
        policy_version=account.policies.latest.number,
        actor_id=actor_id,
        person_id=request.person_id,
        request_id=request.id,
        **detail,
    )
