"""Cuts sentences, given by their position, out of a passage without changing what they say."""

from handbook.formats.blocks import BULLET
from handbook.passages import Passage, is_lead_in


def with_lead_in(passage: Passage, position: int) -> set[int]:
    """A list item can mean the opposite without its "We do not pay for:"."""
    start, lead_in = 0, set[int]()
    for line in passage.lines:
        is_item = line[0].startswith(BULLET)
        if position < start + len(line):
            return {*lead_in, start, position} if is_item else {position}
        start += len(line)
        if is_lead_in(line[-1]):
            lead_in = {start - 1} | (lead_in if is_item else set())
        elif not is_item:
            lead_in = set()
    raise IndexError(position)


def excerpt(passage: Passage, positions: set[int]) -> str:
    sentences = [(number, sentence) for number, line in enumerate(passage.lines) for sentence in line]
    first, *others = sorted(positions)
    text = sentences[first][1]
    for previous, position in zip([first, *others], others, strict=False):
        line, sentence = sentences[position]
        gap = " …" if position > previous + 1 else ""
        text += gap + (" " if line == sentences[previous][0] else "\n") + sentence
    return text
