"""A file as typed rows, with every mistake in it gathered for one report."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from hrms.errors import RecordError
from hrms.policy.schema import DateOrder, Policy
from hrms.sheets import cells, formulas, grids
from hrms.sheets.columns import MOST_TITLE_ROWS, Column, Header, find_header
from hrms.sheets.dates import order_shown_by
from hrms.sheets.decoding import decode
from hrms.wording import counted, listed

_MOST_LINES_SHOWN = 30
_LONGEST_VALUE_SHOWN = 60
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_FAILED_FORMULA = re.compile(rf"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)|{grids.UNCALCULATED}")
_WRITTEN_BLANKS = frozenset({"", "-", "–", "—", "n/a", "null"})


@dataclass
class Row:
    number: int  # as the spreadsheet shows it
    written: dict[str, str]
    values: dict[str, Any] = field(default_factory=dict)  # None if blank; no key if the column is absent

    def __getitem__(self, column: str) -> Any:
        return self.values.get(column)


@dataclass
class Sheet:
    how_read: list[str]
    rows: list[Row] = field(default_factory=list)  # those whose every cell could be read
    unreadable: list[Row] = field(default_factory=list)
    _mistakes: list[tuple[int, str]] = field(default_factory=list)
    _doubts: list[str] = field(default_factory=list)
    _seen: dict[Hashable, int] = field(default_factory=dict)

    def refuse(self, row: Row, column: str, fault_and_cure: str) -> None:
        value = row.written.get(column, "")
        shown = value if len(value) <= _LONGEST_VALUE_SHOWN else value[:_LONGEST_VALUE_SHOWN] + "…"
        subject = f'"{shown}"' if shown else "the empty cell"
        self._mistakes.append((row.number, f"Row {row.number}, {column}: {subject} {fault_and_cure}."))

    def point_out(self, row: Row, doubt: str) -> None:
        """For what may well be meant, and would do harm unseen if it is not."""
        self._doubts.append(f"Row {row.number} {doubt}.")

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.how_read, *_first_few(self._doubts))

    def is_repeat(self, row: Row, column: str, key: Hashable, cure: str = "Keep one of them") -> bool:
        """Refuses the row if an earlier one had the same key."""
        if (first := self._seen.setdefault(key, row.number)) != row.number:
            self.refuse(row, column, f"is a duplicate of row {first}. {cure}")
        return first != row.number

    def raise_mistakes(self) -> None:
        if not self._mistakes:
            return
        lines = [line for _, line in sorted(self._mistakes, key=lambda mistake: mistake[0])]
        heading = f"Nothing was imported: the file has {counted(len(lines), 'mistake')}."
        raise RecordError("\n".join([heading, *_first_few(lines)]))


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES_SHOWN
    return [*lines[:_MOST_LINES_SHOWN], f"… and {more:,} more."] if more > 0 else lines


def read_sheet(
    data: bytes, kind: str, columns: Sequence[Column], policy: Policy, date_order: DateOrder | None
) -> Sheet:
    grids.check_size(data)
    grid, note = _worksheet(data, kind, columns) if grids.is_workbook(data) else _csv(data, columns)
    header = _checked_header(grid, columns)
    unread = header.unread and f"Columns that were not read: {listed(header.unread)}."
    sheet = Sheet([line for line in (note, unread) if line])
    rows = list(_rows(sheet, grid, header))
    dates = (row.written[column.name] for column in header.places if column.read is cells.day for row in rows)
    conventions = cells.Conventions(policy, date_order or order_shown_by(dates))
    for row in rows:
        were_read = [_read_cell(sheet, row, column, conventions) for column in header.places]
        (sheet.rows if all(were_read) else sheet.unreadable).append(row)
    return sheet


def _csv(data: bytes, columns: Sequence[Column]) -> tuple[grids.Grid, str | None]:
    text, note = decode(data)

    def columns_found(separator: str) -> int:
        return len(find_header(grids.csv_top(text, separator, MOST_TITLE_ROWS), columns).places)

    return grids.csv_grid(text, max(grids.SEPARATORS, key=columns_found)), note


def _worksheet(data: bytes, kind: str, columns: Sequence[Column]) -> tuple[grids.Grid, str | None]:
    sheets = grids.worksheets(data)
    headers = {title: find_header(grid, columns) for title, grid in sheets.items()}
    fitting = [title for title, header in headers.items() if not header.missing(columns)]
    chosen = [title for title in fitting if cells.folded(title) == kind] or fitting
    if len(chosen) > 1:
        raise RecordError(f"The worksheets {listed(chosen)} all fit. Rename the one to import to {kind}.")
    title = chosen[0] if chosen else max(headers, key=lambda title: len(headers[title].places), default="")
    return sheets.get(title, []), f"Only the worksheet {title} was read." if len(sheets) > 1 else None


def _checked_header(grid: grids.Grid, columns: Sequence[Column]) -> Header:
    header = find_header(grid, columns)
    if not header.places:
        needed = listed([column.name for column in columns if column.needed])
        raise RecordError(f"The file has no header. Its first row must name the columns, at least {needed}.")
    header.check(columns)
    return header


def _rows(sheet: Sheet, grid: grids.Grid, header: Header) -> Iterator[Row]:
    width = max(place for place, title in enumerate(header.titles, 1) if title.strip())
    for number, line in enumerate(grid[header.index + 1 :], header.index + 2):
        filled = [cell for cell in line if cell.strip()]
        if not filled or line == header.titles or (len(filled) == 1 and filled[0].startswith("# ")):
            continue
        padded = line + [""] * (width - len(line))
        row = Row(number, {column.name: _tidied(padded[at[0]]) for column, at in header.places.items()})
        if beyond := _tidied(" ".join(line[width:])):
            cure = "has no heading. Give its column one, or put quotation marks around a cell with a comma"
            sheet.refuse(Row(number, {"past the last column": beyond}), "past the last column", cure)
        yield row


def _tidied(cell: str) -> str:
    spaced = " ".join(_INVISIBLE.sub("", cell).split())
    return formulas.restored(unicodedata.normalize("NFC", spaced))


def _read_cell(sheet: Sheet, row: Row, column: Column, conventions: cells.Conventions) -> bool:
    cell = row.written[column.name]
    try:
        if _FAILED_FORMULA.fullmatch(cell):
            raise ValueError("is a formula with no result. Replace it with its value")
        if column.needed and not cell:
            raise ValueError("needs a value. Fill it in, or delete the row")
        is_blank = not column.needed and cell.lower() in _WRITTEN_BLANKS
        row.values[column.name] = None if is_blank else column.read(cell, conventions)
    except ValueError as error:
        sheet.refuse(row, column.name, str(error))
    return column.name in row.values
