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


def whole_thought(passage: Passage, position: int) -> set[int]:
    """A sentence with its lead-in. A question comes with its answer, and a lead-in with its list."""
    sentences = passage.sentences
    positions = with_lead_in(passage, position)
    if position > 0 and sentences[position - 1].endswith("?"):
        positions.add(position - 1)
    positions |= {each + 1 for each in positions if sentences[each].endswith("?")}
    if is_lead_in(sentences[position]):
        positions |= _list_after(passage, position)
    return {each for each in positions if each < len(sentences)}


def _list_after(passage: Passage, lead_in: int) -> set[int]:
    later = range(lead_in + 1, len(passage.sentences))
    return {lead_in + 1, *(each for each in later if lead_in in with_lead_in(passage, each))}


def excerpt(passage: Passage, positions: set[int]) -> str:
    sentences = [(number, sentence) for number, line in enumerate(passage.lines) for sentence in line]
    first, *others = sorted(positions)
    text = sentences[first][1]
    for previous, position in zip([first, *others], others, strict=False):
        line, sentence = sentences[position]
        gap = " …" if position > previous + 1 else ""
        text += gap + (" " if line == sentences[previous][0] else "\n") + sentence
    return text
