"""What HR does to someone's leave. Each act is a batch with a reason, and the employee is told."""

import uuid
from dataclasses import replace
from datetime import date

from hrms import receipts
from hrms.batches import Batch
from hrms.calendars.days import Days
from hrms.calendars.weeks import Amount
from hrms.errors import RecordError
from hrms.leave.balances import has_balance
from hrms.leave.breaches import balance_breaches, rule_breaches
from hrms.leave.checks import impossibilities, nothing_to_judge
from hrms.leave.proposals import Proposal, Wish
from hrms.leave.requests import Request, day_columns, request_by_reference
from hrms.leave.writes import Writer, locked_in
from hrms.people.directory import person_by_id
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Sitting
from hrms.tables import adjustments
from hrms.wording import figure, spoken_day

MOST_REASON_CHARACTERS = 500


def act_of_hr(sitting: Sitting, kind: str, actor: Person | None, reason: str) -> Batch:
    """`actor` is None on the command line, whose operator has the whole record anyway."""
    if not 0 < len(reason := " ".join(reason.split())) <= MOST_REASON_CHARACTERS:
        raise RecordError(f"Give a reason, of at most {MOST_REASON_CHARACTERS} characters.")
    today = policy_history(sitting).company_today(sitting.now)
    if actor and not (actor.role == "hr" and actor.is_employed_on(today)):
        raise RecordError(f"{actor.email} does not have the role hr.")
    return Batch(sitting, kind, actor.id if actor else None, reason)


def book_for(
    batch: Batch, person_id: int, leave_type: str, days: Days, *, open_ended: bool = False
) -> tuple[Request, list[str]]:
    """Approved at once. The policy's rules don't bind HR, so those that it breaks are only returned."""
    writer = _writer(batch, person_id)
    proposal = Proposal(
        writer.account, Wish(uuid.uuid4().hex, person_id, leave_type, days, open_ended=open_ended)
    )
    if open_ended and not proposal.is_sickness:
        raise RecordError("Only sickness can be left open. Give a last day.")
    if fault := nothing_to_judge(proposal):
        raise RecordError(fault.replace("You don't", f"{writer.account.person.name} doesn't"))
    _refuse_if_impossible(writer, proposal.request)
    broken = [*rule_breaches(batch.sitting, proposal), *balance_breaches(writer.account, proposal.request)]
    request = writer.add(replace(proposal.request, status="approved", decided_by=batch.actor_id))
    writer.issue(request, "booked", why="hr")
    return request, [text for _, text in broken]


def cancel_for(batch: Batch, reference: str, days: Days | None = None) -> Request:
    """All of it, or only those days."""
    writer, request = _named(batch, reference)
    if not request.holds_days:
        raise RecordError(f"{request.reference} holds no days, so there is nothing to cancel.")
    kept = {} if days is None else {day: part for day, part in request.days.items() if day not in days}
    if kept == request.days and not request.open_ended:
        raise RecordError(f"{request.reference} has none of those days.")
    writer.cancel(request, writer.account.calendar.trimmed(kept), "hr")
    return request


def adjust(
    batch: Batch,
    person_id: int,
    leave_type: str,
    change: Amount,
    day: date | None = None,
    expires: date | None = None,
) -> None:
    account = _writer(batch, person_id).account
    day, label = day or account.today, account.policy.label(leave_type)
    if not has_balance(account, leave_type, day):
        raise RecordError(f"{label} has no balance to change. Book the leave for them instead.")
    if not change.number or (expires and change.number < 0):
        raise RecordError("Give an amount other than 0. Only days that are added can expire.")
    if expires and expires < day:
        raise RecordError(f"These days would expire before they are given, on {spoken_day(day)}.")
    if day < account.person.employments[0].first_day:
        raise RecordError(f"{spoken_day(day)} is before {account.person.name} started. Give a later day.")
    opened = [one.as_of for one in account.openings if one.leave_type == leave_type and one.as_of > day]
    if opened:
        raise RecordError(
            f"The balance imported for {max(opened)} would replace this. Date it then or later."
        )
    unit = account.policy.unit(leave_type)
    amount = account.rules.converted(change, leave_type, day)
    fact = {"leave_type": leave_type, "day": day, "amount": amount, "unit": unit, "expires": expires}
    batch.record(adjustments, [{"person_id": person_id, **fact}])
    shown = {**fact, "day": str(day), "amount": figure(amount), "expires": expires and str(expires)}
    version = account.policies.latest.number
    receipts.issue(
        batch.sitting,
        "adjusted",
        policy_version=version,
        actor_id=batch.actor_id,
        person_id=person_id,
        request_id=None,
        quiet=False,
        batch=batch.id,
        **shown,
    )


def reverse(batch: Batch, reference: str) -> Request:
    """What was approved is taken back, and what was denied, withdrawn or cancelled is approved."""
    writer, request = _named(batch, reference)
    original = writer.account.request(request.replaces)
    if request.status == "pending":
        raise RecordError(f"{request.reference} is still waiting, so there is no decision to reverse.")
    if request.status == "approved" and request.is_cancellation:
        take_back_cancellation(writer, request)
    elif request.status == "approved":
        writer.end(request, "hr")
        if original and original.status == "cancelled":
            _restore(replace(writer, account=writer.account.without(request.id)), original, "approved")
    elif request.kept is not None:
        _carry_out_cancellation(writer, request, request.kept)
    else:
        _restore(writer, request, "approved")
        if original and original.holds_days:
            writer.end(original, "replaced")
    return request


def take_back_cancellation(writer: Writer, cancellation: Request) -> None:
    original = writer.account.request(cancellation.replaces)
    assert original
    if (original.days if original.holds_days else {}) != cancellation.kept:
        raise RecordError(f"{original.reference} has changed again since. Reverse the later change first.")
    writer.change(cancellation, status="cancelled")
    was_waiting = original.status in ("withdrawn", "pending")
    _restore(writer, replace(original, days=cancellation.days), "pending" if was_waiting else "approved")


def _carry_out_cancellation(writer: Writer, cancellation: Request, kept: Days) -> None:
    original = writer.account.request(cancellation.replaces)
    if not (original and original.holds_days and kept.keys() <= original.days.keys()):
        raise RecordError(f"The leave that {cancellation.reference} would cancel has changed since.")
    writer.issue(cancellation, "restored", quiet=True)
    writer.change(cancellation, status="approved", decided_by=writer.actor_id, decision_note=None)
    writer.withdraw_changes_to(original)
    writer.cut(original, kept, "hr")


def _restore(writer: Writer, request: Request, status: str) -> None:
    _refuse_if_impossible(writer, request)
    writer.withdraw_changes_to(request)
    writer.issue(request, "restored")
    overruled = request.status in ("denied", "withdrawn") and status == "approved"
    decision = {"decided_by": writer.actor_id, "decision_note": None} if overruled else {}
    writer.change(request, status=status, **day_columns(request.days), **decision)


def _refuse_if_impossible(writer: Writer, request: Request) -> None:
    if problems := list(impossibilities(writer.account, request)):
        raise RecordError(" ".join(problems))


def _named(batch: Batch, reference: str) -> tuple[Writer, Request]:
    if (found := request_by_reference(batch.sitting, reference)) is None:
        raise RecordError(f"There is no request {reference}. `hrdesk export leave` lists them.")
    writer = _writer(batch, found.person_id)
    return writer, writer.account.request(found.id) or found


def _writer(batch: Batch, person_id: int) -> Writer:
    if person_id == batch.actor_id:
        name = person_by_id(batch.sitting, person_id).name
        raise RecordError(f"{name} can't do this to their own leave. Someone else in HR must.")
    return locked_in(batch, person_id)
