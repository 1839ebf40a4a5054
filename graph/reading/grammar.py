"""Finds the mentions of days in a message, and the date-like words that belong to none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files

from lark import Lark, Token, Tree, UnexpectedToken

from graph.reading.symbols import Symbol, symbols_in
from graph.reading.words import Message

_MOST_SYMBOLS_IN_A_MENTION = 60  # keeps the time linear in the message's length

# Left over, these are ordinary English. Any other symbol that is left over is a date that wasn't read.
_HARMLESS = frozenset(
    {"WORD", "AND", "TO", "FOR", "FROM", "SINCE", "BETWEEN", "BACK", "WHOLE", "COMING", "UNTIL", "BLUR"}
)


@dataclass(frozen=True)
class Mention:
    """A rule of days.lark, with the symbols and the rules inside it; or the rule "unread"."""

    rule: str
    symbols: tuple[Symbol, ...]
    children: tuple["Mention", ...]
    places: range

    def get(self, *kinds: str) -> Symbol | None:
        return next((symbol for symbol in self.symbols if symbol.kind in kinds), None)

    def value(self, *kinds: str) -> int | None:
        symbol = self.get(*kinds)
        return symbol.value if symbol else None


class Grammar:
    def __init__(self) -> None:
        self._parser = Lark(files("graph.reading").joinpath("days.lark").read_text("utf-8"), parser="lalr")

    def mentions(self, message: Message) -> list[Mention]:
        """From left to right, each as long as it can be."""
        symbols, found, start = symbols_in(message), [], 0
        while start < len(symbols):
            mention, count = self._longest(symbols[start : start + _MOST_SYMBOLS_IN_A_MENTION])
            if mention:
                found += [mention, *_blurs(symbols, start, start + count, mention)]
            elif _is_date_like(symbols[start]):
                found.append(_unread(symbols[start], symbols[start].places))
            start += count
        return found

    def _longest(self, symbols: Sequence[Symbol]) -> tuple[Mention | None, int]:
        tokens = [Token(symbol.kind, str(n)) for n, symbol in enumerate(symbols[: self._reach(symbols)])]
        for count in range(len(tokens), 0, -1):
            parser = self._parser.parse_interactive("")
            with suppress(UnexpectedToken):
                for token in tokens[:count]:
                    parser.feed_token(token)
                return _mention(parser.feed_token(Token("$END", "")), symbols), count
        return None, 1

    def _reach(self, symbols: Sequence[Symbol]) -> int:
        """How many of the symbols could be the beginning of a mention."""
        if symbols[0].kind == "WORD":
            return 0
        parser = self._parser.parse_interactive("")
        for count, symbol in enumerate(symbols):
            try:
                parser.feed_token(Token(symbol.kind, ""))
            except UnexpectedToken:
                return count
        return len(symbols)


def _mention(tree: Tree[Token], symbols: Sequence[Symbol]) -> Mention:
    own = tuple(symbols[int(child)] for child in tree.children if isinstance(child, Token))
    children = tuple(_mention(child, symbols) for child in tree.children if isinstance(child, Tree))
    places = [symbol.places for symbol in own] + [child.places for child in children]
    return Mention(str(tree.data), own, children, _covering(*places))


def _blurs(symbols: Sequence[Symbol], start: int, stop: int, mention: Mention) -> list[Mention]:
    """The words beside a mention that change it, as in "before Friday" or "Monday until I'm better"."""
    beside = [symbol for symbol in symbols[max(start - 1, 0) : start] if symbol.kind == "BLUR"]
    if mention.children:
        follows = symbols[stop : stop + 2]
        is_continued = len(follows) == 2 and follows[0].kind == "UNTIL" and follows[1].kind == "WORD"
        beside += [symbol for symbol in follows[:1] if symbol.kind == "BLUR" or is_continued]
    return [_unread(symbol, _covering(symbol.places, mention.places)) for symbol in beside]


def _is_date_like(symbol: Symbol) -> bool:
    if symbol.kind == "SHIFT":
        return symbol.value == 1  # "Friday and the next"; "this" and "last" have too many other uses
    return symbol.kind not in _HARMLESS


def _unread(symbol: Symbol, places: range) -> Mention:
    return Mention("unread", (symbol,), (), places)


def _covering(*places: range) -> range:
    return range(min(some.start for some in places), max(some.stop for some in places))
