"""Importing the company's own days off."""

from hrms.batches import Batch
from hrms.sheets import cells
from hrms.sheets.batches import Summary, correct
from hrms.sheets.columns import LOCATION, Column
from hrms.sheets.sheet import Sheet
from hrms.tables import company_holidays

COLUMNS = (
    LOCATION,
    Column("date", cells.day, "holiday date, day", needed=True),
    Column("name", cells.text, "holiday name, holiday, occasion, description, title", needed=True),
)


def store_holidays(batch: Batch, sheet: Sheet) -> Summary:
    facts = [
        {"location": row["location"], "day": row["date"], "name": row["name"]}
        for row in sheet.rows
        if not sheet.is_repeat(row, "date", (row["location"], row["date"]))
    ]
    sheet.raise_mistakes()
    return correct(batch, company_holidays, ("location", "day"), facts)
