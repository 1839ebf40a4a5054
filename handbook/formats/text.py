"""Plain text, and the lines of a PDF page: structure is guessed from the layout."""

import re
from collections.abc import Iterator

from handbook.formats.blocks import BULLET, Block, tidy, titled
from handbook.formats.decoding import decode
from handbook.formats.front_matter import split_front_matter

_ITEM = re.compile(r"[-*•◦▪●\uf0b7]\s+")  # the last is the bullet of Word's Symbol font
_NUMBERED = re.compile(r"\d{1,2}[.)]\s")
_RULE = re.compile(r"[-=_*~]{3,}")
_MOST_HEADING_WORDS = 7


def read_text(data: bytes) -> list[Block]:
    title, text = split_front_matter(decode(data))
    return titled(title, blocks_of_lines(text))


def blocks_of_lines(text: str, page: int | None = None) -> list[Block]:
    paragraphs = list(_paragraphs([tidy(line) for line in text.splitlines()]))
    blocks = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], ""], strict=False):
        if _ITEM.match(paragraph):
            blocks.append(Block(_ITEM.sub(BULLET, paragraph, count=1), page=page))
        else:
            blocks.append(Block(paragraph, _level(paragraph, following), page))
    if page in (None, 1) and len(blocks) > 1 and _looks_like_heading(blocks[0].text):
        blocks[0] = Block(blocks[0].text, level=1, page=page)
    return blocks


def _level(paragraph: str, following: str) -> int:
    """Several short lines in a row are more likely a list than headings."""
    return 2 if following and _looks_like_heading(paragraph) and not _looks_like_heading(following) else 0


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Joins the lines that were only wrapped."""
    paragraph = ""
    for line in lines:
        line = "" if _RULE.fullmatch(line) else line
        if paragraph and not _continues(paragraph, line):
            yield paragraph
            paragraph = ""
        paragraph = f"{paragraph} {line}".strip()
    if paragraph:
        yield paragraph


def _continues(paragraph: str, line: str) -> bool:
    if not line or _ITEM.match(line) or _NUMBERED.match(line):
        return False
    if not line[0].isupper() and not _looks_like_heading(line):
        return True
    is_complete = paragraph.endswith((".", "!", "?", ":")) or paragraph.startswith(tuple("-*•"))
    return not (_looks_like_heading(paragraph) or (is_complete and _looks_like_heading(line)))


def _looks_like_heading(line: str) -> bool:
    """Short, capitalised, unpunctuated and, but for its own number, free of figures."""
    words = re.sub(r"^[\d.)]+\s+", "", line)
    return (
        0 < len(words.split()) <= _MOST_HEADING_WORDS
        and words[0].isupper()
        and not words.endswith((".", ",", ";", "!"))
        and not re.search(r":|\b\d+\b(?!\()", words)
    )
