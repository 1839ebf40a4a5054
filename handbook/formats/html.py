"""HTML: the page's own text, without menus, scripts and footers."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement

from handbook.formats.blocks import BULLET, Block, raised, table_blocks, tidy
from handbook.formats.decoding import decode

_FURNITURE = (
    "title, script, style, noscript, template, nav, footer, iframe, svg, button, select, del, s, strike, "
    "[hidden], [aria-hidden=true], [role=navigation], a.headerlink, "
    "[style*='display:none' i], [style*='display: none' i], [style*='line-through' i]"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("html", "body", "main", "article", "section", "header", "aside", "div", "form", "center"),
    *("p", "pre", "blockquote", "address", "figure", "figcaption", "details", "summary", "hr"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tr", "td", "th"),
}
_ELSEWHERE = re.compile(r"https?:|mailto:|tel:")


def read_html(data: bytes) -> list[Block]:
    return blocks_of_html(decode(data, EncodingDetector.find_declared_encoding(data, is_html=True)))


def blocks_of_html(markup: str) -> list[Block]:
    # The wrapper stops the parser from warning that a short page looks like a URL or like XML.
    page = BeautifulSoup(f"<div>{markup}", "lxml")  # unlike html.parser, it infers left-out end tags
    for tag in page.select(_FURNITURE):
        tag.extract()
    for line_break in page.find_all("br"):
        line_break.replace_with(" ")
    for superscript in page.find_all("sup"):
        superscript.replace_with(raised(superscript.get_text()))
    return list(_blocks(page.select_one("main, [role=main]") or page))


def _blocks(parent: Tag) -> Iterator[Block]:
    inline: list[PageElement] = []
    for child in parent.children:
        if isinstance(child, Tag) and (child.name in _BLOCKS or child.find(_BLOCKS)):
            yield from _paragraph(inline)
            yield from _element(child)
            inline = []
        elif isinstance(child, Tag) or type(child) is NavigableString:  # its subclasses are comments
            inline.append(child)
    yield from _paragraph(inline)


def _element(tag: Tag) -> Iterator[Block]:
    if tag.name in _HEADINGS:
        if text := tidy(tag.get_text()):
            yield Block(text, _HEADINGS[tag.name])
    elif tag.name == "table" and not tag.find(["table", *_HEADINGS]):  # else it only lays out the page
        yield from _table(tag)
    elif tag.name == "li":
        for position, block in enumerate(_blocks(tag)):
            opens_item = position == 0 and not block.level and not block.text.startswith(BULLET)
            yield Block(BULLET + block.text) if opens_item else block
    else:
        yield from _blocks(tag)


def _paragraph(inline: list[PageElement]) -> Iterator[Block]:
    text = tidy("".join(element.get_text() for element in inline))
    if text and not _is_menu_entry(inline, text):
        yield Block(text)


def _is_menu_entry(inline: list[PageElement], text: str) -> bool:
    """Nothing but a link to another page of the handbook, which would outrank the page itself."""
    return any(
        isinstance(link, Tag)
        and link.has_attr("href")
        and not _ELSEWHERE.match(str(link["href"]))
        and tidy(link.get_text()) == text
        for link in inline
    )


def _table(table: Tag) -> Iterator[Block]:
    if table.caption:
        yield from _blocks(table.caption)
    rows = [row.find_all(["th", "td"], recursive=False) for row in table.find_all("tr")]
    texts = [
        [" ".join(block.text for block in _blocks(cell)) or cell.get_text() for cell in row] for row in rows
    ]
    has_header = bool(rows) and all(cell.name == "th" or not cell.get_text().strip() for cell in rows[0])
    yield from table_blocks(texts, has_header=has_header or table.thead is not None)
