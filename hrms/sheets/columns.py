"""Recognising a sheet's header, under the names that people give their columns."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hrms.errors import RecordError
from hrms.sheets import cells
from hrms.sheets.cells import Conventions, folded
from hrms.sheets.grids import MOST_CELLS, MOST_COLUMNS, Grid, tidied
from hrms.wording import listed

MOST_TITLE_ROWS = 50
FITS = MOST_COLUMNS + 1

_HINT = re.compile(r"\([^()]*\)\W*$")
_OTHER_UNIT = re.compile(r"\b(?:h|hrs?|hours?|mins?|minutes|wks|weeks|months)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    read: Callable[[str, Conventions], Any]
    synonyms: str = ""  # with commas between them, the likeliest first
    needed: bool = False
    unless: tuple[str, ...] = ()  # columns that stand in for it; then the import checks each row itself
    may_be_blank: bool = False  # even if it is needed
    is_only_a_check: bool = False  # then a failed formula in it stops nothing

    @cached_property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(folded, [self.name, *self.synonyms.split(",")]))))

    def places_in(self, headings: Sequence[str]) -> list[int]:
        """Those under the likeliest of its names that is there."""
        present = set(headings)
        best = next((name for name in self._names if name in present), None)
        return [place for place, heading in enumerate(headings) if heading == best]


EMAIL = Column("email", cells.email, "work email, email address, employee email, mail", needed=True)
LOCATION = Column("location", cells.location, "office, work location, site", needed=True)
LEAVE_TYPE = Column(
    "leave_type", cells.leave_type, "type, type of leave, absence type, time off type", needed=True
)
EMPLOYEE_ID = Column(
    "employee_id", cells.text, "employee number, employee no, employee code, emp id, staff id, staff number"
)
_PART = cells.one_of(
    {
        "am": "am, morning, first half",
        "pm": "pm, afternoon, second half",
        "full": "full, full day, all day, no",
    },
    "is not a part of a day. Write am or pm, or leave it empty for whole days",
)
PART = Column("part", _PART, "half day, half, day part, am/pm")


@dataclass(frozen=True)
class Header:
    index: int  # of its row in the grid
    titles: list[str]
    places: dict[Column, list[int]]  # of the columns that were found

    def needs(self, column: Column) -> bool:
        return column.needed and not any(found.name in column.unless for found in self.places)

    def missing(self, columns: Sequence[Column]) -> list[str]:
        return [column.name for column in columns if self.needs(column) and column not in self.places]

    @property
    def unread(self) -> dict[int, str]:
        """By place."""
        read = {at for places in self.places.values() for at in places}
        return {at: title for at, title in enumerate(map(tidied, self.titles)) if title and at not in read}


@dataclass(frozen=True)
class Layout:
    """One form that a kind of sheet may have."""

    columns: Sequence[Column]
    widened: Callable[[Header, Grid], Header] | None = None  # by columns that only its rows can show
    is_confidential: bool = False  # then no message repeats a cell
    suits: Callable[[Set[str]], bool] = lambda _: True  # given the names of the columns that were found

    def closeness(self, grid: Grid) -> int:
        """How many of its columns the grid has. FITS if it has all that are needed."""
        header = find_header(grid, self.columns)
        if not self.suits({column.name for column in header.places}):
            return -1
        return len(header.places) if header.missing(self.columns) else FITS

    def checked_header(self, grid: Grid) -> Header:
        header = find_header(grid, self.columns)
        where = f"Row {header.index + 1}"
        if not header.places:
            needed = listed([column.name for column in self.columns if column.needed])
            cure = f"Its first row must name the columns, at least {needed}."
            raise RecordError(f"The file has no header. {cure}")
        if any(header.titles[MOST_COLUMNS:]):
            raise RecordError(f"{where}: the header has more than the limit of {MOST_COLUMNS:,} columns.")
        if missing := header.missing(self.columns):
            found = listed([repr(title[:40]) for title in header.titles[:20] if title.strip()])
            has = "" if self.is_confidential else f"; it has {found}"  # it may be no header at all
            raise RecordError(
                f"{where}: the header has no column for {listed(missing)}{has}. Add or rename it."
            )
        header = self.widened(header, grid[header.index + 1 :]) if self.widened else header
        _check_places(header, grid)
        return header


def _check_places(header: Header, grid: Grid) -> None:
    for column, places in header.places.items():
        if len(places) > 1:
            raise RecordError(f"Row {header.index + 1}: {column.name} heads {len(places)} columns. Keep one.")
    if len(header.places) * len(grid) > MOST_CELLS:
        raise RecordError(f"The file has more than the limit of {MOST_CELLS:,} cells. Split it into parts.")


def find_header(grid: Grid, columns: Sequence[Column]) -> Header:
    """The row that names the most columns. What is above it is a title."""
    rows = (_as_header(index, row, columns) for index, row in enumerate(grid[:MOST_TITLE_ROWS]))
    return max(rows, key=lambda header: len(header.places), default=Header(0, [], {}))


def _as_header(index: int, row: list[str], columns: Sequence[Column]) -> Header:
    headings = [_heading(title) for title in row[:MOST_COLUMNS]]
    return Header(
        index, row, {column: places for column in columns if (places := column.places_in(headings))}
    )


def _heading(title: str) -> str:
    """A hint in brackets is dropped, unless it changes the unit."""
    return folded(_HINT.sub(lambda hint: hint[0] if _OTHER_UNIT.search(hint[0]) else "", title[:200]))
