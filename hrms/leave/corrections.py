"""What HR says about a balance directly: where it stood on a day, or what is added to it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from sqlalchemy import bindparam, select

from hrms.calendars.weeks import Amount
from hrms.record import Sitting
from hrms.tables import adjustments, batches, openings

_OPENINGS = select(openings).where(
    openings.c.voided_in.is_(None), openings.c.person_id.in_(bindparam("ids", expanding=True))
)
_ADJUSTMENTS = (
    select(adjustments, batches.c.reason)
    .join(batches, batches.c.id == adjustments.c.recorded_in)
    .where(adjustments.c.voided_in.is_(None))
    .where(adjustments.c.person_id.in_(bindparam("ids", expanding=True)))
)


@dataclass(frozen=True)
class Opening:
    """The balance as `as_of` begins, that day's grant included. It replaces all that came before."""

    leave_type: str
    as_of: date
    balance: Amount
    carried: Amount


@dataclass(frozen=True)
class Adjustment:
    leave_type: str
    day: date
    change: Amount
    expires: date | None  # the last day on which it can be taken; None: it is like the year's own days
    reason: str


def openings_of(sitting: Sitting, person_ids: list[int]) -> dict[int, list[Opening]]:
    found = defaultdict(list)
    for row in sitting.db.execute(_OPENINGS, {"ids": person_ids}):
        amounts = Amount(row.days, row.unit), Amount(row.carried, row.unit)
        found[row.person_id].append(Opening(row.leave_type, row.as_of, *amounts))
    return found


def adjustments_of(sitting: Sitting, person_ids: list[int]) -> dict[int, list[Adjustment]]:
    found = defaultdict(list)
    for row in sitting.db.execute(_ADJUSTMENTS, {"ids": person_ids}):
        change = Amount(row.amount, row.unit)
        found[row.person_id].append(Adjustment(row.leave_type, row.day, change, row.expires, row.reason))
    return found
