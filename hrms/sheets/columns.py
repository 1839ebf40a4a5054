"""Recognising a sheet's header, under the names that people give their columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hrms.errors import RecordError
from hrms.sheets import cells
from hrms.sheets.cells import Conventions, folded
from hrms.sheets.grids import Grid
from hrms.wording import listed

MOST_TITLE_ROWS = 50

_HINT = re.compile(r"\([^()]*\)\W*$")
_OTHER_UNIT = re.compile(r"\b(?:h|hrs?|hours?|mins?|minutes|wks|weeks|months)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    read: Callable[[str, Conventions], Any]
    synonyms: str = ""  # with commas between them, the likeliest first
    needed: bool = False

    def places_in(self, headings: Sequence[str]) -> list[int]:
        """Those under the likeliest of its names that is there."""
        names = filter(None, map(folded, [self.name, *self.synonyms.split(",")]))
        best = next((name for name in names if name in headings), None)
        return [place for place, heading in enumerate(headings) if heading == best]


EMAIL = Column("email", cells.email, "work email, email address, employee email, mail", needed=True)
LOCATION = Column("location", cells.location, "office, work location, site", needed=True)
LEAVE_TYPE = Column(
    "leave_type", cells.leave_type, "type, type of leave, absence type, time off type", needed=True
)
HOURS = Column("hours", cells.hours, "balance hours, hours taken, hrs")
UNIT = Column(
    "unit", cells.one_of({"days": "days, day, d"}, "is not supported. Give the amount in days"), "units"
)


@dataclass(frozen=True)
class Header:
    index: int  # of its row in the grid
    titles: list[str]
    places: dict[Column, list[int]]  # of the columns that were found

    def check(self, columns: Sequence[Column]) -> None:
        where = f"Row {self.index + 1}"
        if missing := [column.name for column in self.missing(columns)]:
            if "days" in missing and HOURS in self.places:
                raise RecordError(f"{where}: hours are not supported. Give the amounts in a days column.")
            found = listed([repr(title[:40]) for title in self.titles[:20] if title.strip()])
            raise RecordError(
                f"{where}: the header has no column for {listed(missing)}; it has {found}. Add or rename it."
            )
        for column, places in self.places.items():
            if len(places) > 1:
                raise RecordError(f"{where}: {column.name} heads {len(places)} columns. Keep one.")

    def missing(self, columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if column.needed and column not in self.places]

    @property
    def unread(self) -> list[str]:
        read = {places[0] for places in self.places.values()}
        return [
            title.strip() for place, title in enumerate(self.titles) if title.strip() and place not in read
        ]


def find_header(grid: Grid, columns: Sequence[Column]) -> Header:
    """The row that names the most columns. What is above it is a title."""
    rows = (_as_header(index, row, columns) for index, row in enumerate(grid[:MOST_TITLE_ROWS]))
    return max(rows, key=lambda header: len(header.places), default=Header(0, [], {}))


def _as_header(index: int, row: list[str], columns: Sequence[Column]) -> Header:
    headings = [_heading(title) for title in row]
    return Header(
        index, row, {column: places for column in columns if (places := column.places_in(headings))}
    )


def _heading(title: str) -> str:
    """A hint in brackets is dropped, unless it changes the unit."""
    return folded(_HINT.sub(lambda hint: hint[0] if _OTHER_UNIT.search(hint[0]) else "", title[:200]))
