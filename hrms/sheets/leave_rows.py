"""What each row of a leave sheet says, before it is held against the record."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from hrms.calendars.days import Days, Part, dates_between
from hrms.leave.requests import Status
from hrms.sheets import cells
from hrms.sheets.columns import EMAIL, HOURS, LEAVE_TYPE, Column
from hrms.sheets.owners import NOT_ON_RECORD, rows_of_known_people
from hrms.sheets.sheet import Row, Sheet
from hrms.sheets.spans import MOST_DAYS, read_exact_days

IMPORTED = "import-"  # how the id of every imported request begins

_PART = cells.one_of(
    {
        "am": "am, morning, first half",
        "pm": "pm, afternoon, second half",
        "full": "full, full day, all day, no",
    },
    "is not a part of a day. Write am or pm, or leave it empty for whole days",
)
_STATUS = cells.one_of(
    {
        "approved": "approved, accepted, booked, taken",
        "pending": "pending, requested, submitted, waiting, awaiting approval",
        "denied": "denied, rejected, declined, refused",
        "withdrawn": "withdrawn",
        "cancelled": "cancelled, canceled",
    },
    "is not a status. Write approved, pending, denied, withdrawn or cancelled",
)
COLUMNS = (
    EMAIL,
    replace(LEAVE_TYPE, read=cells.text),  # checked later: leave on record may be of a type since removed
    Column("start", cells.day, "start date, from, from date, date from, first day", needed=True),
    Column("end", cells.day, "end date, to, to date, date to, until, last day", needed=True),
    Column("part", _PART, "half day, half, day part, am/pm"),
    Column("exact_days", read_exact_days),
    Column("days", cells.amount, "number of days, no of days, total days"),
    Column("id", cells.text, "request id, leave id, reference, ref"),
    Column("status", _STATUS, "approval status, leave status, state"),
    Column("decided_by", cells.email),
    HOURS,
)


@dataclass(frozen=True)
class Leave:
    row: Row
    person_id: int
    leave_type: str
    days: Days
    status: Status
    decided_by: int | None

    @property
    def holds_days(self) -> bool:
        return self.status in ("pending", "approved")

    @cached_property
    def request_id(self) -> str:
        """The same for the same row, so that it is recognised whatever has become of its request since."""
        said = (self.row["id"], self.person_id, self.leave_type, self.status, *sorted(self.days.items()))
        return IMPORTED + hashlib.sha256(repr(said).encode()).hexdigest()[:32]


def leave_in(
    sheet: Sheet, conventions: cells.Conventions, ids: Mapping[str, int], types_on_record: set[str]
) -> Iterator[Leave]:
    for row in sheet.unreadable:
        if row["leave_type"]:
            _leave_type(sheet, row, conventions, types_on_record)
    for person_id, row in rows_of_known_people(sheet, ids):
        leave_type, days = _leave_type(sheet, row, conventions, types_on_record), _days(sheet, row)
        if row["decided_by"] and row["decided_by"] not in ids:
            sheet.refuse(row, "decided_by", NOT_ON_RECORD)
        if leave_type and days:
            yield Leave(
                row, person_id, leave_type, days, row["status"] or "approved", ids.get(row["decided_by"])
            )


def _leave_type(sheet: Sheet, row: Row, conventions: cells.Conventions, on_record: set[str]) -> str | None:
    written: str = row["leave_type"]
    if written in on_record and row["status"] != "pending":
        return written
    try:
        return cells.leave_type(written, conventions)
    except ValueError as error:
        sheet.refuse(row, "leave_type", str(error))
        return None


def _days(sheet: Sheet, row: Row) -> Days:
    """Empty if the row is refused."""
    first, last = row["start"], row["end"]
    part: Part = row["part"] or "full"
    exact: Days | None = row["exact_days"]
    if exact and (min(exact), max(exact), "full") != (first, last, part):
        sheet.refuse(row, "exact_days", "disagrees with start, end or part. Make them agree, or empty it")
    elif exact:
        return exact
    elif last < first:
        sheet.refuse(row, "end", f"is before the start, {first}. Correct one of them")
    elif (last - first).days >= MOST_DAYS:
        sheet.refuse(
            row, "end", f"makes more than the limit of {MOST_DAYS} days. Correct it, or split the row"
        )
    elif part == "full" and (row["days"] or Fraction(0)) % 1:
        cure = "Give a half day its own row, with am or pm under part"
        sheet.refuse(row, "days", f"has part of a day, but the row is for whole days. {cure}")
    elif part != "full" and (row["days"] or 0) > Fraction((last - first).days + 1, 2):
        cure = "Give a half day its own row"
        sheet.refuse(row, "days", f"is too many, as {part} applies to every day of the row. {cure}")
    else:
        return dict.fromkeys(dates_between(first, last), part)
    return {}
