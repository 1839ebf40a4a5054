"""The nodes between a first message and Confirm. A node that pauses does nothing else: it runs twice."""

from langgraph.types import interrupt

from graph.leave.actions import Amend
from graph.leave.drafts import Draft
from graph.leave.state import Json, Run, State, draft_in, holding
from hrms.leave.account import load_account
from hrms.leave.checks import balance_problems, rule_problems
from hrms.leave.quotes import approver_problems, quote


def pause_of(draft: Draft) -> Json:
    return {"at": draft.waits_at, "revision": draft.revision}


def wait_for_employee(state: State) -> State:
    return {"action": interrupt(pause_of(draft_in(state)))}


def amend(state: State, runtime: Run) -> State:
    draft, change = draft_in(state), Amend.model_validate(state["action"])
    if change.leave_type or change.unknown_type:
        draft = draft.changed(leave_type=change.leave_type, unknown_type=change.unknown_type)
    if change.days is not None:
        draft = draft.changed(days=change.days)
    if change.days is not None or change.doubt:
        draft = draft.changed(doubt=change.doubt, gap=change.gap)
    if change.reason is not None:
        draft = draft.changed(reason=change.reason or None)
    return holding(revised(draft, runtime).changed(disputed=change.disputed))


def revised(draft: Draft, runtime: Run, *, overtaken: bool = False) -> Draft:
    cause = runtime.context.cause
    return draft.changed(
        revision=draft.revision + 1, cause=cause, problems=[], quote=None, overtaken=overtaken, disputed=False
    )


def discard(state: State, runtime: Run) -> State:
    draft = draft_in(state).changed(cause=runtime.context.cause)
    return holding(draft.closed("expired" if state["action"]["kind"] == "expire" else "discarded"))


def validate(state: State, runtime: Run) -> State:
    draft = draft_in(state)
    assert draft.leave_type
    with runtime.context.services.record.open() as sitting:
        account = state.get("account") or load_account(sitting, draft.person_id)
        problems = [
            *rule_problems(account, draft.leave_type, draft.days),
            *approver_problems(sitting, account, draft.leave_type),
        ]
    return {**holding(draft.changed(problems=problems)), "account": account}


def check_balance(state: State, runtime: Run) -> State:
    """Runs whatever `validate` found, so that a refusal gives every reason at once."""
    draft, account = draft_in(state), state["account"]
    assert draft.leave_type
    if problems := [*draft.problems, *balance_problems(account, draft.leave_type, draft.days)]:
        return holding(draft.changed(problems=problems))
    with runtime.context.services.record.open() as sitting:
        return holding(draft.changed(quote=quote(sitting, account, draft.leave_type, draft.days)))
