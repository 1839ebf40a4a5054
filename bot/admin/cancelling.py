"""HR cancels someone's leave, or some of its days."""

from datetime import date
from typing import Literal

from bot.admin.acting import carry_out
from bot.admin.forms import Entry, Form
from bot.admin.leave_fields import (
    account_chosen,
    days_chosen,
    days_fields,
    person_fields,
    reason_field,
    reason_given,
)
from bot.admin.outcomes import Outcome, outcome_of
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import Block
from hrms.leave.acts import Act
from hrms.leave.cancelling import cancel_between, leave_between
from hrms.leave.interventions import act_of_hr, check_it_is_not_their_own
from hrms.people.person import Person
from hrms.record import Sitting


class CancelFor(Job):
    kind: Literal["cancel_for"] = "cancel_for"
    person_id: int
    first: date
    last: date | None
    reason: str


def cancel(kit: Kit, job: CancelFor) -> None:
    def do(sitting: Sitting, actor: Person) -> Outcome:
        act = Act(act_of_hr(sitting, "cancel", actor, job.reason), job.person_id)
        cancel_between(act.batch, act.before, job.first, job.last)
        return outcome_of(act, "Those days are cancelled")

    carry_out(kit, job, "hr", do)


def _fields(_: Sitting, __: Person) -> list[Block]:
    to_its_end = "Leave it empty to cancel up to the end of that leave. That also closes open sickness."
    return [*person_fields({}), *days_fields({}, to_its_end), reason_field({})]


def _read(entry: Entry) -> CancelFor:
    account, days = account_chosen(entry), days_chosen(entry.values, "full")
    check_it_is_not_their_own(account.person, entry.person.id)
    first, last = min(days), max(days) if entry.values.get("last") else None
    leave_between(account, first, last)
    reason, person_id = reason_given(entry.values), account.person.id
    return CancelFor(
        key=entry.key, user=entry.user, person_id=person_id, first=first, last=last, reason=reason
    )


CANCEL = Form("cancel", "Cancel for someone", "Cancel those days", "hr", _fields, _read)
