"""A request as it stands, with only what its reader may see. Cards are drawn from these."""

from dataclasses import dataclass, replace
from fractions import Fraction

from graph.leave.drafts import Draft, find_draft
from hrms.leave.account import Account, load_account
from hrms.leave.approvers import approvers, manager_of
from hrms.leave.quotes import balance_after
from hrms.leave.requests import Request, Status, find_request, request_by_id
from hrms.people.directory import person_by_id
from hrms.policy.versions import policy_history
from hrms.receipts import receipts_of
from hrms.record import Sitting
from hrms.wording import listed, spoken_days


@dataclass(frozen=True)
class DraftView:
    draft: Draft
    label: str | None
    choices: dict[str, str]  # every leave type's key and label

    @property
    def when(self) -> str:
        """The days as they were named; nothing has been worked out for them yet."""
        return spoken_days(self.draft.days)


@dataclass(frozen=True)
class RequestView:
    id: str
    reference: str
    employee: str
    label: str
    when: str
    cost: Fraction
    reason: str | None
    status: Status
    step: int
    waiting_for: str | None
    approved_by: list[str]
    denied_by: str | None
    note: str | None


@dataclass(frozen=True)
class DecisionView:
    """For someone who may decide now."""

    request: RequestView
    balance_after: str


@dataclass(frozen=True)
class MovedOn:
    """For someone who was asked once, and has no part in it any more."""

    reference: str
    employee: str


def employee_view(sitting: Sitting, request_id: str) -> DraftView | RequestView | None:
    draft = find_draft(sitting, request_id)
    if draft and draft.ending != "submitted":
        return _draft_view(sitting, draft)
    request = find_request(sitting, request_id)
    return request_view(sitting, load_account(sitting, request.person_id), request) if request else None


def approver_view(
    sitting: Sitting, request_id: str, approver_id: int, step: int
) -> DecisionView | RequestView | MovedOn:
    request = request_by_id(sitting, request_id)
    account = load_account(sitting, request.person_id)
    view = request_view(sitting, account, request)
    entitled = approver_id in [
        p.id for p in approvers(sitting, account.person, account.policy, request.steps[step])
    ]
    if entitled and request.awaits_decision and request.step == step:
        return DecisionView(view, balance_after(account, request))
    if entitled or approver_id in _deciders(sitting, request):
        # The reason for a denial was written for the employee.
        return view if approver_id == request.decided_by else replace(view, note=None)
    return MovedOn(view.reference, view.employee)


def editable_draft(sitting: Sitting, request_id: str, person_id: int, revision: int) -> DraftView | None:
    draft = find_draft(sitting, request_id)
    is_theirs = draft and not draft.ending and (draft.person_id, draft.revision) == (person_id, revision)
    return _draft_view(sitting, draft) if draft and is_theirs else None


def decidable_request(sitting: Sitting, request_id: str, person_id: int, step: int) -> RequestView | None:
    request = find_request(sitting, request_id)
    if request is None or not request.awaits_decision or request.step != step:
        return None
    view = approver_view(sitting, request_id, person_id, step)
    return view.request if isinstance(view, DecisionView) else None


def manager_to_tell(sitting: Sitting, request_id: str) -> int | None:
    account = load_account(sitting, request_by_id(sitting, request_id).person_id)
    manager = manager_of(sitting, account.person, account.today)
    return manager.id if manager else None


def request_view(sitting: Sitting, account: Account, request: Request) -> RequestView:
    calendar = account.calendar
    names = [person_by_id(sitting, person_id).name for person_id in _deciders(sitting, request)]
    denied_by = names.pop() if names and request.status == "denied" else None
    waiting = []
    if request.awaits_decision:
        waiting = approvers(sitting, account.person, account.policy, request.steps[request.step])
    return RequestView(
        id=request.id,
        reference=request.reference,
        employee=account.person.name,
        label=account.policy.label(request.leave_type),
        when=spoken_days(calendar.worked(request.days) or request.days, calendar.is_worked),
        cost=calendar.cost(request.days),
        reason=request.reason,
        status=request.status,
        step=request.step,
        waiting_for=listed([person.name for person in waiting], "or") or None,
        approved_by=list(dict.fromkeys(names)),
        denied_by=denied_by,
        note=request.decision_note,
    )


def may_know_status(sitting: Sitting, request: Request, person_id: int) -> bool:
    if person_id == request.person_id or not request.steps:
        return person_id == request.person_id
    step = min(request.step, len(request.steps) - 1)
    return not isinstance(approver_view(sitting, request.id, person_id, step), MovedOn)


def _draft_view(sitting: Sitting, draft: Draft) -> DraftView:
    policy = policy_history(sitting).current
    label = policy.label(draft.leave_type) if draft.leave_type else None
    return DraftView(draft, label, {key: policy.label(key) for key in policy.leave_types})


def _deciders(sitting: Sitting, request: Request) -> list[int]:
    decisions = (receipt for receipt in receipts_of(sitting, request.id) if receipt.kind == "decided")
    return [receipt.actor_id for receipt in decisions if receipt.actor_id]
