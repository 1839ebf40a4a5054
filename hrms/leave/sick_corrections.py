"""Whoever reported someone sick says that they are back, or were never sick."""

from datetime import date, timedelta

from sqlalchemy import ColumnElement, select

from hrms.batches import Batch
from hrms.calendars.days import Days
from hrms.errors import Mistake
from hrms.leave.account import Account, load_account
from hrms.leave.quotes import when
from hrms.leave.requests import Request, find_request
from hrms.leave.sick_reports import check_may_report
from hrms.leave.writes import locked_in
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.receipts import receipts_of
from hrms.record import Sitting
from hrms.tables import batches, requests

_CORRECTABLE_FOR = timedelta(days=31)  # after its last day; by then it may have been paid


def correctable_reports(sitting: Sitting, reporter: Person, most: int) -> list[tuple[Account, Request]]:
    """The latest first."""
    oldest = policy_history(sitting).company_today(sitting.now) - _CORRECTABLE_FOR
    query = (
        select(requests.c.id, requests.c.person_id)
        .where(requests.c.recorded_in.in_(select(batches.c.id).where(*_reported_by(reporter))))
        .where(requests.c.status.in_(("approved", "pending")), requests.c.voided_in.is_(None))
        .where(requests.c.open_ended | (requests.c.last_day >= oldest))
        .order_by(requests.c.number.desc())
        .limit(most)
    )
    found = []
    for request_id, person_id in sitting.db.execute(query).all():
        account = load_account(sitting, person_id)
        try:
            found.append((account, _their_report(sitting, reporter, account, request_id)))
        except Mistake:
            continue
    return found


def correct_report(sitting: Sitting, reporter: Person, request_id: str, back_on: date | None) -> Request:
    """Without `back_on`, all of it is taken back. Returns it as it was."""
    writer = locked_in(Batch(sitting, "cancel", reporter.id), _owner_of(sitting, request_id))
    report = _their_report(sitting, reporter, writer.account, request_id)
    writer.cancel(report, _kept(writer.account, report, back_on), "corrected")
    return report


def check_correction(sitting: Sitting, reporter: Person, request_id: str, back_on: date | None) -> None:
    account = load_account(sitting, _owner_of(sitting, request_id))
    _kept(account, _their_report(sitting, reporter, account, request_id), back_on)


def _owner_of(sitting: Sitting, request_id: str) -> int:
    if request := find_request(sitting, request_id):
        return request.person_id
    raise Mistake("report", "That report is no longer on record.")


def _their_report(sitting: Sitting, reporter: Person, account: Account, request_id: str) -> Request:
    report = account.request(request_id)
    is_theirs = select(batches.c.id).where(batches.c.id == (report and report.batch), *_reported_by(reporter))
    if report is None or not sitting.db.scalar(is_theirs):
        raise Mistake("report", "You can only correct a report that you made.")
    check_may_report(sitting, reporter, account)
    if not report.holds_days:
        raise Mistake("report", f"{report.reference} is already {report.status}.")
    cuts = (one for one in receipts_of(sitting, report.id) if one.kind == "shortened")
    if account.changes_to(report) or any(one.actor_id != reporter.id for one in cuts):
        raise Mistake("report", f"Someone else has changed {report.reference} since. Ask them, or HR.")
    if not report.open_ended and max(report.days) < account.today - _CORRECTABLE_FOR:
        raise Mistake("report", f"{report.reference} ended over a month ago. HR can still cancel it.")
    return report


def _kept(account: Account, report: Request, back_on: date | None) -> Days:
    if back_on is None:
        return {}
    if report.open_ended and back_on > account.today:
        raise Mistake("day", "That day is still to come. Tell me once they are back.")
    kept = account.calendar.trimmed({day: part for day, part in report.days.items() if day < back_on})
    if not kept:
        raise Mistake("day", "That leaves no day of sickness. If so, choose “They weren't sick”.")
    if not report.open_ended and account.calendar.worked(kept) == account.calendar.worked(report.days):
        raise Mistake("day", f"That changes nothing: it only holds {when(account, report.days)}.")
    return kept


def _reported_by(reporter: Person) -> tuple[ColumnElement[bool], ...]:
    return batches.c.kind == "sick", batches.c.actor_id == reporter.id
