"""Word documents, with their headings, lists and tables."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from handbook.errors import UnreadableFile
from handbook.formats.blocks import BULLET, Block, table_blocks, tidy

_MOST_UNPACKED_MEGABYTES = 200
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # what Word wraps a document in when it has a password
_HEADING_STYLE = re.compile(r"Heading (\d)")
_BOLD_LINE_LEVEL = 11  # below the title and Word's nine heading styles
_MOST_BOLD_HEADING_WORDS = 8


def read_docx(data: bytes) -> list[Block]:
    _check_container(data)
    blocks: list[Block] = []
    for part in docx.Document(BytesIO(data)).iter_inner_content():
        if isinstance(part, Table):
            blocks += table_blocks([[cell.text for cell in row.cells] for row in part.rows], has_header=True)
        elif text := _text(part):
            blocks.append(_block(part, text))
    return blocks


def _check_container(data: bytes) -> None:
    if data.startswith(_OLD_CONTAINER):
        raise UnreadableFile("it is encrypted or in Word's old format; save it as .docx without a password")
    with ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MEGABYTES * 2**20:
            raise UnreadableFile(f"it unpacks to more than {_MOST_UNPACKED_MEGABYTES} MB; split it")


def _text(paragraph: Paragraph) -> str:
    # `paragraph.text` leaves out tracked insertions, which would turn "is not paid" into "is paid".
    runs = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
    return tidy("".join(run.text for run in runs))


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
