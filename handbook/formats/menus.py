"""Drops what only points to other pages. Having the same words, it would outrank the pages themselves."""

import re
from itertools import groupby

from handbook.formats.blocks import Block

_FEWEST_CARDS = 3
_MOST_TEASER_CHARACTERS = 200
_CONTENTS = re.compile(
    r"(?:table of )?contents|(?:on|in) this (?:page|section)|see also|related", re.IGNORECASE
)


def without_menus(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for _, group in groupby(_without_cards(blocks), key=_kind):
        run = list(group)
        lead_in = kept[-1].text if kept and not kept[-1].level and kept[-1].text.endswith(":") else ""
        if not all(block.is_link and not block.level for block in run):
            kept += run
        elif _CONTENTS.match(lead_in):
            kept.pop()
        elif lead_in:  # "We offer these plans:"
            kept += run
    return kept


def _kind(block: Block) -> str:
    """A list goes or stays as a whole: with an item fewer it would be wrong."""
    if block.is_item or block.depth:
        return "list"
    return "link" if block.is_link and not block.level else "text"


def _without_cards(blocks: list[Block]) -> list[Block]:
    """A card is a heading that links to a page, over a line about that page."""
    ends = [*blocks[2:], Block("", level=1)]
    cards = {
        position
        for position, (heading, teaser, end) in enumerate(zip(blocks, blocks[1:], ends, strict=False))
        if heading.level and heading.is_link and not teaser.level and end.level
        if len(teaser.text) <= _MOST_TEASER_CHARACTERS
    }
    if len(cards) < _FEWEST_CARDS:
        return blocks
    return [block for position, block in enumerate(blocks) if not {position, position - 1} & cards]
