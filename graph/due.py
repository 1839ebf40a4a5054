"""What the passing of time, or a change to the record, calls for without anyone clicking."""

from graph.leave.actions import Chase, Expire, Reassign
from graph.leave.drafts import idle_drafts
from hrms.approvals.survey import Mark, is_quiet_between, mark, remind, survey
from hrms.record import Sitting

Due = tuple[str, Expire | Reassign | Chase]  # with its request's id


class Watch:
    """Spares the look at every waiting request while nothing can have changed. Any process can keep one."""

    def __init__(self) -> None:
        self._in_order_at: Mark | None = None

    def due(self, sitting: Sitting) -> list[Due]:
        """Reminders change no request, so they are issued here, and left to be announced."""
        expired: list[Due] = [(draft.id, Expire(revision=draft.revision)) for draft in idle_drafts(sitting)]
        now, then = mark(sitting), self._in_order_at
        if then and is_quiet_between(sitting, then, now):
            return expired
        found = survey(sitting)
        remind(sitting, found)
        # Until a survey finds that they have been carried out, they are found again.
        self._in_order_at = None if found.misplaced or found.overdue else now
        return [
            *((one, Reassign()) for one in found.misplaced),
            *((one, Chase()) for one in found.overdue),
            *expired,
        ]
