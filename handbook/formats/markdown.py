"""Markdown, by way of HTML, so that both are read alike."""

import re

from markdown_it import MarkdownIt

from handbook.formats.blocks import Block
from handbook.formats.decoding import decode
from handbook.formats.html import blocks_of_html

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_SITE_TAG = re.compile(r"\{%[^\n]{0,200}?%\}|\{[#:][^\n{}]{0,200}\}")  # Liquid tags, heading anchors


def read_markdown(data: bytes) -> list[Block]:
    text = _SITE_TAG.sub("", _FRONT_MATTER.sub("", decode(data).replace("\0", "")))
    return blocks_of_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
