"""From an XLSX file to rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from typing import IO, Any

from hrms.errors import RecordError
from hrms.sheets.grids import MOST_COLUMNS, MOST_ROWS, Grid, NumberCell, check_length

UNCALCULATED = "#UNCALCULATED"

_MOST_UNPACKED_BYTES = 200_000_000
_MOST_ELEMENTS = 10_000_000  # of XML; a cell is two or three
_MOST_ELEMENTS_BESIDE_CELLS = 400_000  # styles and names, each of which costs far more than a cell
_LOADED_WHOLE = ("xl/styles.xml", "xl/workbook.xml", "[Content_Types].xml")
_MOST_WORKSHEETS = 50
_ROWS_OF_A_SHEET = 1_048_576  # no spreadsheet saves more
_CHUNK_BYTES = 4_000_000
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TOO_LARGE = "The workbook is too large once unpacked. Save the one sheet as CSV."
_DAMAGED = "This is not an .xlsx workbook, or is damaged. Save it as .xlsx or CSV."


def is_workbook(data: bytes) -> bool:
    if data.startswith(_OLD_OFFICE):
        raise RecordError("This is an .xls file, or has a password. Save it as .xlsx or CSV, without one.")
    return data.startswith(_ZIP)


def worksheets(data: bytes) -> dict[str, Grid]:
    """The visible ones, by title."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_unpacked_size(archive)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which aren't read
            return _calculated(data)
    except RecordError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise RecordError(_DAMAGED) from None


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    """A few kilobytes can unpack to XML that takes minutes to parse, and a moment to count."""
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
        raise RecordError(_TOO_LARGE)
    left = _MOST_ELEMENTS
    for name in archive.namelist():
        with archive.open(name) as part:
            left -= _elements_in(
                part, min(left, _MOST_ELEMENTS_BESIDE_CELLS) if name in _LOADED_WHOLE else left
            )


def _elements_in(part: IO[bytes], most: int) -> int:
    elements = filled_rows = 0
    for cuts, chunk in enumerate(iter(lambda: part.read(_CHUNK_BYTES), b"")):
        elements += chunk.count(b"<") - chunk.count(b"</")
        if elements > most:
            raise RecordError(_TOO_LARGE)
        filled_rows += sum(b"</v>" in row or b"</is>" in row for row in chunk.split(b"</row>"))
        check_length(filled_rows - cuts)  # a row that is cut in two counts twice
    return elements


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
            check_length(len(grids[title]))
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
                if number > _ROWS_OF_A_SHEET:
                    raise RecordError(_DAMAGED)
                yield sheet.title, number, cells[: MOST_COLUMNS + 1]


def _text(value: object) -> str:
    if isinstance(value, float):
        return NumberCell(f"{value:.15g}")  # the digits that a spreadsheet itself keeps
    if isinstance(value, timedelta):
        minutes = round(value / timedelta(minutes=1))
        return f"{'-' if minutes < 0 else ''}{abs(minutes) // 60}:{abs(minutes) % 60:02}"
    return "" if value is None else str(value)
