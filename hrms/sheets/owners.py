"""Finding whom the rows of a sheet are about."""

from collections.abc import Iterator, Mapping

from sqlalchemy import select

from hrms.record import Sitting
from hrms.sheets.sheet import Row, Sheet
from hrms.tables import people

NOT_ON_RECORD = "is nobody in the record. Correct the address, or import this person first"


def person_ids(sitting: Sitting) -> dict[str, int]:
    """By e-mail address."""
    return {row.email: row.id for row in sitting.db.execute(select(people.c.email, people.c.id))}


def rows_of_known_people(sheet: Sheet, ids: Mapping[str, int]) -> Iterator[tuple[int, Row]]:
    for row in sheet.unreadable + sheet.rows:
        if row["email"] and row["email"] not in ids:
            sheet.refuse(row, "email", NOT_ON_RECORD)
    return ((ids[row["email"]], row) for row in sheet.rows if row["email"] in ids)
