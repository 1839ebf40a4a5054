"""Word documents, with their headings, lists and tables."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.document import Document
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from handbook.errors import UnreadableFile
from handbook.formats.blocks import BULLET, Block, raised, tidy
from handbook.formats.tables import table_blocks

_MOST_UNPACKED_MEGABYTES = 200
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # what Word wraps a document in when it has a password
_HEADING_STYLE = re.compile(r"Heading (\d)")
_BOLD_LINE_LEVEL = 11  # below the title and Word's nine heading styles
_MOST_BOLD_HEADING_WORDS = 8


def read_docx(data: bytes) -> list[Block]:
    _check_container(data)
    document = docx.Document(BytesIO(data))
    _unwrap_content_controls(document)
    return list(_blocks(document))


def _check_container(data: bytes) -> None:
    if data.startswith(_OLD_CONTAINER):
        raise UnreadableFile("it is encrypted or in Word's old format; save it as .docx without a password")
    with ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MEGABYTES * 2**20:
            raise UnreadableFile(f"it unpacks to more than {_MOST_UNPACKED_MEGABYTES} MB; split it")


def _unwrap_content_controls(document: Document) -> None:
    """python-docx skips the paragraphs, rows and cells in one. A table of contents is better skipped."""
    for control in document.element.body.xpath(".//w:sdt[not(w:sdtPr/w:docPartObj)]"):
        for child in control.findall("{*}sdtContent/*"):
            control.addprevious(child)


def _blocks(parent: Document | _Cell) -> Iterator[Block]:
    for part in parent.iter_inner_content():
        if isinstance(part, Table):
            yield from _table(part)
        elif text := _text(part):
            yield _block(part, text)


def _table(table: Table) -> list[Block]:
    """Word seldom marks a header. A first row with figures is more likely data, such as "Vacation, 25"."""
    rows = [[_cell_text(cell) for cell in row.cells] for row in table.rows]
    is_marked = bool(table._tbl.xpath("./w:tr[1]/w:trPr/w:tblHeader"))
    has_figures = any(re.search(r"\d", cell) for row in rows[:1] for cell in row)
    return table_blocks(rows, header_rows=int(is_marked or not has_figures))


def _cell_text(cell: _Cell) -> str:
    return " ".join(block.text.removeprefix(BULLET) for block in _blocks(cell))


def _text(paragraph: Paragraph) -> str:
    # `paragraph.text` leaves out tracked insertions, which would turn "is not paid" into "is paid".
    runs = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
    return tidy("".join(_as_seen(Run(run, paragraph)) for run in runs))


def _as_seen(run: Run) -> str:
    if run.font.hidden or run.font.strike or run.font.double_strike:
        return ""
    return raised(run.text) if run.font.superscript else run.text


def _block(paragraph: Paragraph, text: str) -> Block:
    style = (paragraph.style.name if paragraph.style else None) or ""
    if style == "Title":
        return Block(text, level=1)
    if heading := _HEADING_STYLE.fullmatch(style):
        return Block(text, level=int(heading[1]) + 1)
    if style.startswith("List") or paragraph._p.xpath("./w:pPr/w:numPr"):
        return Block(BULLET + text)
    return Block(text, level=_BOLD_LINE_LEVEL if _is_bold_heading(paragraph, text) else 0)


def _is_bold_heading(paragraph: Paragraph, text: str) -> bool:
    bold = tidy("".join(run.text for run in paragraph.runs if run.bold))
    return bold == text and len(text.split()) <= _MOST_BOLD_HEADING_WORDS and not text.endswith((".", "!"))
