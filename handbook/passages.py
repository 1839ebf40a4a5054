"""Blocks to passages: runs of whole sentences from one section, small enough to embed and to quote."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from handbook.formats.blocks import BULLET, Block

_MOST_PASSAGE_CHARACTERS = 900
_MOST_SENTENCE_CHARACTERS = 440  # so that a lead-in and its list item fit one passage
_MOST_HEADING_CHARACTERS = 100
_SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][\"”’)]))\s+(?=[\"“‘(]?[A-Z])")
_NOT_AN_END = re.compile(r"(?:\b(?:[A-Za-z]|Dr|Mr|Mrs|Ms|St|Inc|Ltd|vs|approx)|^\d+)\.$")

Line = tuple[str, ...]  # the sentences of a paragraph, a list item or a table row


@dataclass(frozen=True)
class Passage:
    path: str
    headings: tuple[str, ...]
    page: int | None
    lines: tuple[Line, ...]

    @property
    def heading(self) -> str:
        return " › ".join(self.headings)

    @property
    def text(self) -> str:
        return "\n".join(" ".join(line) for line in self.lines)

    @property
    def sentences(self) -> list[str]:
        return [sentence for line in self.lines for sentence in line]


def split_into_passages(path: str, blocks: list[Block]) -> list[Passage]:
    return [
        Passage(path, headings, page, lines)
        for (headings, page), section in groupby(_under_headings(path, blocks), key=lambda pair: pair[0])
        for lines in _packed([text for _, text in section])
    ]


def is_lead_in(sentence: str) -> bool:
    return sentence.endswith(":")


def _under_headings(
    path: str, blocks: list[Block]
) -> Iterator[tuple[tuple[tuple[str, ...], int | None], str]]:
    """Each block of text, with its heading path and its page."""
    open_headings = {} if _has_title(blocks) else {0: _title_from(path)}
    for block in blocks:
        if block.level:
            open_headings = {level: text for level, text in open_headings.items() if level < block.level}
            open_headings[block.level] = clip(block.text, _MOST_HEADING_CHARACTERS)
        elif any(character.isalnum() for character in block.text):
            yield (tuple(dict.fromkeys(open_headings.values())), block.page), block.text


def clip(text: str, most_characters: int) -> str:
    return text if len(text) <= most_characters else text[: most_characters - 1] + "…"


def _has_title(blocks: list[Block]) -> bool:
    """Whether the document opens with a heading that outranks all the others."""
    levels = [block.level for block in blocks if block.level]
    return bool(levels) and blocks[0].level > 0 and all(level > levels[0] for level in levels[1:])


def _title_from(path: str) -> str:
    words = re.sub(r"[-_\s]+", " ", PurePosixPath(path).stem).strip()
    return words[:1].upper() + words[1:]


def _packed(texts: list[str]) -> Iterator[tuple[Line, ...]]:
    """Fills passages with lines. A list that runs over into the next passage takes its lead-in along."""
    lines: list[Line] = []
    lead_in: list[Line] = []
    for line in (line for text in texts for line in _lines(text)):
        is_item = line[0].startswith(BULLET)
        if lines and _length([*lines, line]) > _MOST_PASSAGE_CHARACTERS:
            yield tuple(lines)
            fits = _length([*lead_in, line]) <= _MOST_PASSAGE_CHARACTERS
            lines = [*lead_in] if is_item and fits else []
        lines.append(line)
        if not is_item:
            lead_in = [line[-1:]] if is_lead_in(line[-1]) else []
    yield tuple(lines)


def _lines(text: str) -> Iterator[Line]:
    """One line, unless the text is too long for a passage."""
    line: Line = ()
    for sentence in _sentences(text):
        if _length([(*line, sentence)]) > _MOST_PASSAGE_CHARACTERS:
            yield line
            line = ()
        line += (sentence,)
    yield line


def _sentences(text: str) -> list[str]:
    sentences: list[str] = []
    for piece in _SENTENCE_END.split(text):
        if sentences and _NOT_AN_END.search(sentences[-1][-10:]):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return [
        part
        for sentence in sentences
        for part in textwrap.wrap(sentence, _MOST_SENTENCE_CHARACTERS, break_on_hyphens=False)
    ]


def _length(lines: list[Line]) -> int:
    return sum(len(sentence) + 1 for line in lines for sentence in line)
