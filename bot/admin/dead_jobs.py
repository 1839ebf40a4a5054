"""The jobs that met a bug, and running one again."""

from typing import Literal

from bot.admin import controls
from bot.admin.listings import Listing, Shown
from bot.jobs.kinds import Job
from bot.jobs.queue import DeadJob
from bot.parts import Kit
from bot.slack.blocks import Block, button, capped, confirmation, footnote, paragraph, row, say, small_print
from hrms.operating import NotCleared, cleared, note_operation
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Sitting
from hrms.wording import spoken_day

_MOST_LISTED = 20
_ASKING = confirmation(
    "Run this job again?",
    "It goes on from where it failed, as the person who began it. They were told that it failed, "
    "and may have done the same thing again since.",
    "Retry",
)


class Retry(Job):
    kind: Literal["retry"] = "retry"
    user: str
    reference: str


def retry(kit: Kit, job: Retry) -> None:
    if (person := kit.person_behind(job)) is None:
        return
    try:
        with kit.record.open() as sitting:
            actor = cleared(sitting, person.id, "operators")
            if dead := kit.queue.retry(sitting.db, job.reference):
                note_operation(sitting, actor, "retry", job=dead.kind, reference=dead.reference)
    except NotCleared as error:
        kit.sender.whisper(job.user, say(str(error)))


def _draw(kit: Kit, sitting: Sitting, _: Person, __: str) -> Shown:
    if not (dead := kit.queue.dead()):
        return Shown([paragraph("No failed job is waiting.")], {"count": 0})
    shown, more = capped(dead, _MOST_LISTED)
    explanation = small_print(
        "The server's log has each reference with its cause. They are kept for three days."
    )
    return Shown([*(_row(sitting, job) for job in shown), *footnote(more), explanation], {"count": len(dead)})


def _row(sitting: Sitting, job: DeadJob) -> Block:
    at = job.failed_at.astimezone(policy_history(sitting).current.zone)
    text = f"{job.kind.replace('_', ' ').capitalize()} · {job.reference}\n{spoken_day(at)}, {at:%H:%M %Z}"
    return row(text, button("Retry", controls.RETRY, job.reference, confirm=_ASKING))


DEAD_JOBS = Listing("jobs", "Failed jobs", "see and retry failed jobs", "operators", _draw)
