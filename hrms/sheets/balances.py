"""Importing opening balances."""

from collections.abc import Iterator
from fractions import Fraction

from sqlalchemy import select

from hrms.batches import Batch, Values
from hrms.record import Sitting
from hrms.sheets import cells
from hrms.sheets.batches import Summary, correct
from hrms.sheets.columns import EMAIL, HOURS, LEAVE_TYPE, UNIT, Column
from hrms.sheets.owners import person_ids, rows_of_known_people
from hrms.sheets.sheet import Sheet
from hrms.tables import openings

COLUMNS = (
    EMAIL,
    LEAVE_TYPE,
    Column(
        "days", cells.amount, "balance, opening balance, days left, days remaining, remaining", needed=True
    ),
    Column("as_of", cells.day, "as of date, as at, as on, balance date, effective date, date", needed=True),
    Column("carried", cells.amount, "carried over, carry over, carried forward, carry forward"),
    HOURS,
    UNIT,
)
_KEY = ("person_id", "leave_type", "as_of")


def store_balances(batch: Batch, sheet: Sheet) -> Summary:
    facts = list(_openings(batch.sitting, sheet))
    sheet.raise_mistakes()
    return correct(batch, openings, _KEY, facts)


def _openings(sitting: Sitting, sheet: Sheet) -> Iterator[Values]:
    standing = select(*openings.c[*_KEY, "carried"]).where(openings.c.voided_in.is_(None))
    stored = {tuple(key): carried for *key, carried in sitting.db.execute(standing)}
    for person_id, row in rows_of_known_people(sheet, person_ids(sitting)):
        key = (person_id, row["leave_type"], row["as_of"])
        if row["carried"] and not 0 <= row["carried"] <= row["days"]:
            sheet.refuse(row, "carried", "is a part of days, so it must be between 0 and that. Correct it")
        elif not sheet.is_repeat(row, "email", key):
            carried = row.values.get("carried", stored.get(key)) or Fraction(0)
            yield {**dict(zip(_KEY, key, strict=True)), "days": row["days"], "carried": carried}
