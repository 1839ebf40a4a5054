"""Looking over every request that waits, and knowing when there is no need to."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlalchemy import exists, func, or_, select

from hrms import receipts as log
from hrms.approvals.askings import Asking, every_asking, mark_reminded
from hrms.approvals.chasing import Timers, Wait
from hrms.approvals.questions import Question, mark_question_reminded, open_questions
from hrms.approvals.roster import Roster
from hrms.approvals.routing import route_of
from hrms.approvals.tables import askings, delegations
from hrms.leave.requests import Request, pending_requests
from hrms.people.reach import unreachable
from hrms.policy.versions import policy_history
from hrms.record import Sitting
from hrms.tables import people, receipts, requests, terms

_LOOK_EVERY_SECONDS = 300  # every zone's midnight and 9:00 fall on one of these
_MOST_CARDS_AT_ONCE = 3  # more reminders than this for one person are sent as a list

_DECIDES = or_(
    exists().where(terms.c.manager_id == receipts.c.person_id),
    exists().where(people.c.id == receipts.c.person_id, people.c.role == "hr"),
    exists().where(askings.c.person_id == receipts.c.person_id),
    exists().where(delegations.c.delegate_id == receipts.c.person_id),
)
_IS_PENDING = exists().where(requests.c.id == receipts.c.request_id, requests.c.status == "pending")
_MAY_MOVE_REQUESTS = or_(
    receipts.c.kind.in_(("policy_applied", "imported", "undone", "appointed", "delegated", "restored")),
    receipts.c.kind.in_(("booked", "cancelled", "shortened")) & _DECIDES,
    (receipts.c.kind == "submitted")
    & ~exists().where(askings.c.request_id == receipts.c.request_id)
    & _IS_PENDING,
)


@dataclass(frozen=True)
class Survey:
    misplaced: list[str] = field(default_factory=list)  # ids of requests that someone else should have
    overdue: list[str] = field(default_factory=list)  # to be escalated or raised
    reminders: list[tuple[Request, Asking]] = field(default_factory=list)
    unanswered: list[tuple[Request, Question]] = field(default_factory=list)


@dataclass(frozen=True)
class Mark:
    """How things stood when a survey began."""

    period: int
    last_receipt: int
    unreachable: frozenset[int]


def mark(sitting: Sitting) -> Mark:
    last = sitting.db.scalar(select(func.max(receipts.c.id))) or 0
    return Mark(int(sitting.now.timestamp()) // _LOOK_EVERY_SECONDS, last, frozenset(unreachable(sitting)))


def is_quiet_between(sitting: Sitting, then: Mark, now: Mark) -> bool:
    """Whatever this misses, such as a receipt that was committed late, the next period's survey finds."""
    if (then.period, then.unreachable) != (now.period, now.unreachable):
        return False
    return not sitting.db.scalar(
        select(exists().where(receipts.c.id > then.last_receipt, _MAY_MOVE_REQUESTS))
    )


def survey(sitting: Sitting) -> Survey:
    roster, pending = Roster(sitting, policy_history(sitting).current), pending_requests(sitting)
    # A crash can leave a request approved but unbooked. Whatever enters its thread finishes it.
    found = Survey(misplaced=[one.id for one in pending if one.awaits_booking])
    waits = _waits(roster, [one for one in pending if one.awaits_decision])
    moved = {
        one.request.id for one in waits if tuple(p.id for p in one.route.approvers()) != one.request.asked
    }
    timers = Timers(roster, [one for one in waits if one.request.id not in moved])
    for wait in waits:
        request, stays = wait.request, wait.request.id not in moved
        if timers.is_to_be_raised(wait) or (stays and timers.escalation(wait) is not None):
            found.overdue.append(request.id)
        elif not stays:
            found.misplaced.append(request.id)
        if stays:
            found.reminders.extend((request, one) for one in timers.reminders(wait))
            found.unanswered.extend((request, one) for one in timers.unanswered(wait))
    return found


def remind(sitting: Sitting, found: Survey) -> None:
    """Each reminder is claimed and given a receipt, so it is sent once however many processes try."""
    version = policy_history(sitting).latest.number

    def issue(request: Request, *, quiet: bool = False, **detail: object) -> None:
        log.issue(
            sitting,
            "nudged",
            policy_version=version,
            actor_id=None,
            person_id=request.person_id,
            request_id=request.id,
            quiet=quiet,
            **detail,
        )

    for request, question in found.unanswered:
        if mark_question_reminded(sitting, question.number):
            issue(request, question=question.number)
    by_approver: dict[int, list[Request]] = defaultdict(list)
    for request, asking in found.reminders:
        if mark_reminded(sitting, asking):
            by_approver[asking.person_id].append(request)
    for approver_id, theirs in by_approver.items():
        as_a_list = len(theirs) > _MOST_CARDS_AT_ONCE
        for place, request in enumerate(theirs):
            issue(
                request,
                quiet=as_a_list and place > 0,
                approver=approver_id,
                step=request.step,
                as_a_list=as_a_list,
            )


def _waits(roster: Roster, pending: list[Request]) -> list[Wait]:
    if not pending:
        return []
    requesters = {one.id: one for one in roster.people(request.person_id for request in pending)}
    managers = [
        terms.manager_id for one in requesters.values() for terms in one.terms[-2:] if terms.manager_id
    ]
    above = [terms.manager_id for one in roster.people(managers) if (terms := one.terms[-1]).manager_id]
    roster.study([*managers, *filter(None, above), *(one for request in pending for one in request.asked)])
    asked, unanswered = every_asking(roster.sitting), defaultdict(list)
    for question in open_questions(roster.sitting):
        unanswered[question.request_id].append(question)
    return [
        Wait(one, route_of(roster, requester, one), asked.get(one.id, ()), unanswered.get(one.id, ()))
        for one in pending
        if (requester := requesters.get(one.person_id))
    ]
