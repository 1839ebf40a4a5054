"""What the passing of time, or a change to the record, calls for without anyone clicking."""

from collections.abc import Iterator

from graph.leave.actions import Expire, Reassign
from graph.leave.drafts import idle_drafts
from hrms.leave.approvers import approvers
from hrms.leave.requests import pending_requests
from hrms.people.directory import person_by_id
from hrms.policy.versions import policy_history
from hrms.record import Sitting


def due_actions(sitting: Sitting) -> Iterator[tuple[str, Expire | Reassign]]:
    """Each with its request's id."""
    for draft in idle_drafts(sitting):
        yield draft.id, Expire(revision=draft.revision)
    policy = policy_history(sitting).current
    for request in pending_requests(sitting):
        if request.awaits_decision:
            requester = person_by_id(sitting, request.person_id)
            entitled = approvers(sitting, requester, policy, request.steps[request.step])
            if tuple(person.id for person in entitled) == request.asked:
                continue
        # Also one that a crash left approved but unbooked: any `advance` finishes it.
        yield request.id, Reassign()
