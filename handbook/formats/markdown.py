"""Markdown, by way of HTML, so that both are read alike."""

import html
import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from handbook.formats.blocks import Block
from handbook.formats.decoding import decode
from handbook.formats.html import blocks_of_html

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_SITE_TAG = re.compile(r"\{%[^\n]{0,200}?%\}|\{[#:][^\n{}]{0,200}\}")  # Liquid tags, heading anchors
_REAL_TAG = re.compile(
    r"<!--|</?(?:a|b|br|code|del|div|em|font|i|iframe|img|ins|kbd"
    r"|li|mark|ol|p|s|small|span|strike|strong|sub|sup|u|ul)[\s/>]",
    re.IGNORECASE,
)


def read_markdown(data: bytes) -> list[Block]:
    text = _SITE_TAG.sub("", _FRONT_MATTER.sub("", decode(data).replace("\0", "")))
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.add_render_rule("html_inline", _inline_html)
    return blocks_of_html(markdown.render(text))


def _inline_html(_renderer: object, tokens: Sequence[Token], position: int, *_: object) -> str:
    """A placeholder such as <title> is text. Taken for a tag, it would swallow the rest of the page."""
    tag = tokens[position].content
    return tag if _REAL_TAG.match(tag) else html.escape(tag)
