"""Importing leave that was decided elsewhere. It leaves no receipt of its own, so nobody is messaged."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from sqlalchemy import select, update

from hrms.batches import Batch, Values
from hrms.calendars.days import Days
from hrms.leave.account import Account, every_account
from hrms.leave.requests import Request, day_columns
from hrms.people.directory import lock_person
from hrms.policy.schema import Policy
from hrms.policy.versions import policy_history
from hrms.sheets.batches import Summary
from hrms.sheets.cells import Conventions
from hrms.sheets.leave_rows import IMPORTED, Leave, leave_in
from hrms.sheets.owners import person_ids
from hrms.sheets.references import check_renaming, name_columns, request_called
from hrms.sheets.sheet import Sheet
from hrms.tables import requests
from hrms.wording import counted, figure, spoken_day


def store_leave(batch: Batch, sheet: Sheet) -> Summary:
    sitting, policy = batch.sitting, policy_history(batch.sitting).current
    on_record = set(sitting.db.scalars(select(requests.c.leave_type).distinct()))
    stated = list(leave_in(sheet, Conventions(policy, None), person_ids(sitting), on_record))
    for person_id in sorted({leave.person_id for leave in stated}):
        lock_person(sitting, person_id)
    accounts = {account.person.id: account for account in every_account(sitting)}
    by_reference = {one.reference: one for account in accounts.values() for one in account.requests}
    new, cancelled = _news(sheet, stated, accounts, by_reference)
    added = list(_without_overlaps(sheet, new, accounts, cancelled))
    check_renaming(sheet, [leave.row for leave, _ in added], by_reference)
    sheet.raise_mistakes()
    _point_out_other_charges(sheet, added, accounts)
    _point_out_idle_cancellations(sheet, stated, new, accounts, cancelled)
    for request_id in cancelled:
        sitting.db.execute(update(requests).where(requests.c.id == request_id).values(status="cancelled"))
    _insert(batch, policy, added)
    unchanged = len(stated) - len(added) - len(cancelled)
    return Summary(len(added), len(cancelled), unchanged, tuple(sorted(cancelled)))


def _news(
    sheet: Sheet,
    stated: Sequence[Leave],
    accounts: Mapping[int, Account],
    by_reference: Mapping[str, Request],
) -> tuple[list[Leave], set[str]]:
    """The leave that the record lacks, and the ids of the requests that the file cancels."""
    new, cancelled = [], set()
    for leave in stated:
        name, account = leave.row["id"], accounts[leave.person_id]
        if sheet.is_repeat(leave.row, "id" if name else "start", name or leave.request_id):
            continue
        if name and (request := request_called(name, leave.person_id, by_reference)):
            cancelled |= {request.id} if _cancels(sheet, leave, request, account) else set()
        elif name or not any(_is_repeated(leave, request, account) for request in account.requests):
            new.append(leave)
    return new, cancelled


def _is_repeated(leave: Leave, request: Request, account: Account) -> bool:
    if request.id == leave.request_id:
        return True
    return request.status == leave.status and _is_same_leave(leave, request, account)


def _is_same_leave(leave: Leave, request: Request, account: Account) -> bool:
    """Days off don't count: another request may hold them."""
    if (leave.person_id, leave.leave_type) != (request.person_id, request.leave_type):
        return False
    worked = account.calendar.worked
    return bool(leave.days.items() & request.days.items()) and worked(leave.days) == worked(request.days)


def _cancels(sheet: Sheet, leave: Leave, request: Request, account: Account) -> bool:
    """The one change that a file can make. A status that the request has since moved on from is no change."""
    if request.id == leave.request_id:
        return False
    if not _is_same_leave(leave, request, account):
        cure = "Give this row a new id; to replace imported leave, also list the old as cancelled"
        sheet.refuse(leave.row, "id", f"already names other leave in the record. {cure}")
    elif (request.status, leave.status) == ("approved", "cancelled") and request.id.startswith(IMPORTED):
        return True
    elif leave.status not in (request.status, "pending"):
        cure = "A file can only cancel approved leave that was imported; put the status back"
        sheet.refuse(leave.row, "status", f"differs: {request.reference} is {request.status}. {cure}")
    return False


def _without_overlaps(
    sheet: Sheet, new: Sequence[Leave], accounts: Mapping[int, Account], cancelled: set[str]
) -> Iterator[tuple[Leave, Days]]:
    """Each with the days to store. A day off that other leave spans is left to it, never charged twice."""
    held = {
        person_id: {r.reference: r.days for r in account.requests if r.holds_days and r.id not in cancelled}
        for person_id, account in accounts.items()
    }
    for leave in new:
        theirs = held[leave.person_id] if leave.holds_days else {}
        taken = {day: name for name, days in theirs.items() for day in shared_days(leave.days, days)}
        free = {day: part for day, part in leave.days.items() if day not in taken}
        if clashes := [day for day in taken if not free or accounts[leave.person_id].calendar.is_worked(day)]:
            where = f"{taken[min(clashes)]} on {spoken_day(min(clashes))}"
            sheet.refuse(leave.row, "start", f"begins leave that overlaps {where}. Correct or remove one")
        else:
            theirs[f"row {leave.row.number}"] = free
            yield leave, free


def shared_days(ours: Days, theirs: Days) -> list[date]:
    return sorted(day for day in ours.keys() & theirs.keys() if {ours[day], theirs[day]} != {"am", "pm"})


def _point_out_other_charges(
    sheet: Sheet, added: Sequence[tuple[Leave, Days]], accounts: Mapping[int, Account]
) -> None:
    for leave, days in added:
        said, cost = leave.row["days"], accounts[leave.person_id].calendar.cost(days)
        if leave.holds_days and said not in (None, cost):
            cure = "Check its dates, the holidays and this person's work_days"
            sheet.point_out(leave.row, f"says {counted(said)}, and is charged {figure(cost)}. {cure}")


def _point_out_idle_cancellations(
    sheet: Sheet,
    stated: Sequence[Leave],
    new: Sequence[Leave],
    accounts: Mapping[int, Account],
    cancelled: set[str],
) -> None:
    """Without the request's id, such a row is only history. It is, when the file lists the rebooking too."""
    rebooked = {(leave.person_id, min(leave.days)) for leave in stated if leave.holds_days}
    for leave in new:
        if leave.holds_days or (leave.person_id, min(leave.days)) in rebooked:
            continue
        account = accounts[leave.person_id]
        for request in account.requests:
            if request.holds_days and request.id not in cancelled and _is_same_leave(leave, request, account):
                doubt = f"is {leave.status}, but {request.reference} still holds the same days"
                sheet.point_out(leave.row, f"{doubt}. Imported leave is cancelled by its id")


def _insert(batch: Batch, policy: Policy, added: Sequence[tuple[Leave, Days]]) -> None:
    names = name_columns(batch.sitting, [leave.row["id"] for leave, _ in added])
    rows = [
        {**name, **day_columns(days), **_standing(leave, policy), "recorded_at": batch.sitting.now}
        for name, (leave, days) in zip(names, added, strict=True)
    ]
    # Those that bring a number go first, or the others could be given it.
    batch.record(requests, [row for row in rows if "number" in row])
    batch.record(requests, [row for row in rows if "number" not in row])


def _standing(leave: Leave, policy: Policy) -> Values:
    """Nobody would ever decide a pending request of a type that needs no approval, so it is booked."""
    steps = policy.leave_types[leave.leave_type].approval if leave.status == "pending" else []
    return {
        "id": leave.request_id,
        "person_id": leave.person_id,
        "leave_type": leave.leave_type,
        "status": "approved" if leave.status == "pending" and not steps else leave.status,
        "steps": steps,
        "step": 0,
        "asked": [],
        "decided_by": None if leave.status == "pending" else leave.decided_by,
    }
