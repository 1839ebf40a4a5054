"""From a CSV or XLSX file to rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from itertools import islice
from typing import Any

from hrms.errors import RecordError
from hrms.sheets import formulas

MOST_BYTES = 20_000_000
MOST_ROWS = 200_000
SEPARATORS = ",;\t|"
UNCALCULATED = "#UNCALCULATED"

_MOST_UNPACKED_BYTES = 200_000_000
_MOST_COLUMNS = 200
_MOST_WORKSHEETS = 50
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")

Grid = list[list[str]]


class NumberCell(str):
    """A workbook's number. Its point is a decimal point, however the sheet shows it."""

    __slots__ = ()


def tidied(cell: str) -> str:
    if isinstance(cell, NumberCell):
        return cell
    spaced = " ".join(_INVISIBLE.sub("", cell).split())
    return formulas.restored(unicodedata.normalize("NFC", spaced))


def check_size(data: bytes) -> None:
    if len(data) > MOST_BYTES:
        raise RecordError(f"The file is over the limit of {MOST_BYTES // 1_000_000} MB. Split it into parts.")


def is_workbook(data: bytes) -> bool:
    if data.startswith(_OLD_OFFICE):
        raise RecordError("This is an .xls file, or has a password. Save it as .xlsx or CSV, without one.")
    return data.startswith(_ZIP)


def csv_top(text: str, separator: str, rows: int) -> Grid:
    """Forgiving, since the separator may be the wrong one."""
    try:
        return list(islice(csv.reader(_lines(text), delimiter=separator, skipinitialspace=True), rows))
    except csv.Error:
        return []


def csv_grid(text: str, separator: str) -> Grid:
    """Strict, or an unclosed quotation mark would swallow the rows after it."""
    grid: Grid = []
    try:
        for row in csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True):
            grid.append(row)
            _check_length(grid)
    except csv.Error:
        cure = 'Put quotation marks around the whole cell, and write any inside it twice ("").'
        raise RecordError(f"Row {len(grid) + 1}: a quotation mark is out of place. {cure}") from None
    return grid


def worksheets(data: bytes) -> dict[str, Grid]:
    """The visible ones, by title."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise RecordError("The workbook is too large once unpacked. Save the one sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which aren't read
            return _calculated(data)
    except RecordError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise RecordError("This is not an .xlsx workbook, or is damaged. Save it as .xlsx or CSV.") from None


def _lines(text: str) -> Iterator[str]:
    return (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=""))


def _check_length(grid: Grid) -> None:
    if len(grid) > MOST_ROWS:
        raise RecordError(f"The file has more than the limit of {MOST_ROWS:,} rows. Split it into parts.")


def _calculated(data: bytes) -> dict[str, Grid]:
    """A program may save a formula without its result, which must not pass for an empty cell."""
    grids: dict[str, Grid] = {}
    computed = set()
    for title, number, cells in _worksheet_rows(data, results=False):
        texts = [_text(cell.value) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if texts or number < MOST_ROWS:  # formatting alone can stretch a sheet to a million rows
            grids.setdefault(title, []).append(texts)
            _check_length(grids[title])
        computed |= {(title, number, at) for at in range(len(texts)) if cells[at].data_type == "f"}
    for title, number, cells in _worksheet_rows(data, results=True) if computed else ():
        for at, cell in enumerate(cells):
            if (title, number, at) in computed:
                is_missing = cell.value is None and cell.data_type == "n"
                grids[title][number][at] = UNCALCULATED if is_missing else _text(cell.value)
    return grids


def _worksheet_rows(data: bytes, *, results: bool) -> Iterator[tuple[str, int, tuple[Any, ...]]]:
    from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=results)) as workbook:
        sheets: list[Any] = workbook.worksheets
        for sheet in [sheet for sheet in sheets if sheet.sheet_state == "visible"][:_MOST_WORKSHEETS]:
            sheet.reset_dimensions()  # some programs state them wrongly, and rows would be lost
            for number, cells in enumerate(sheet.iter_rows()):
                yield sheet.title, number, cells[:_MOST_COLUMNS]


def _text(value: object) -> str:
    if isinstance(value, float):
        return NumberCell(f"{value:.15g}")  # the digits that a spreadsheet itself keeps
    if isinstance(value, timedelta):
        minutes = round(value / timedelta(minutes=1))
        return f"{'-' if minutes < 0 else ''}{abs(minutes) // 60}:{abs(minutes) % 60:02}"
    return "" if value is None else str(value)
