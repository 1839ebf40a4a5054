"""What every format is read into."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

BULLET = "• "  # starts a list item or a table row

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Block:
    """A heading of `level` 1 or deeper, or at level 0 a paragraph, a list item or a table row."""

    text: str
    level: int = 0
    page: int | None = None


def tidy(text: str) -> str:
    """One line with single spaces, and nothing that a reader cannot see."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
    return " ".join(unicodedata.normalize("NFC", text).split())


def raised(text: str) -> str:
    """Superscript text. Read flat, 25 with the footnote mark 1 would be 251."""
    return text.translate(_SUPERSCRIPTS)


def table_blocks(rows: Sequence[Sequence[str]], *, has_header: bool) -> list[Block]:
    """A block per row, each cell under its column's name, so that a row can be quoted alone."""
    names, body = (rows[0], rows[1:]) if has_header and len(rows) > 1 else ((), rows)
    return [Block(BULLET + text) for row in body if (text := _row_text(names, row))]


def _row_text(names: Sequence[str], row: Sequence[str]) -> str:
    if len(names) != len(row):  # merged cells: no name is better than the wrong one
        names = [""] * len(row)
    named = zip(map(tidy, names), map(tidy, row), strict=True)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
