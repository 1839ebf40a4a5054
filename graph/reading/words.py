"""A message as a row of words, whichever keyboard it was typed on."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

_PLAIN_MARKS = str.maketrans("‘’ʼ´`“”‐‑‒–—−→", "'''''\"\"-------")
_EMOJI_NAME = re.compile(r":(?:[a-z][a-z0-9_+-]*|[+-]1|100):")
_EMPHASIS = re.compile(r"\*|(?<![^\W_])_+|_+(?![^\W_])")
_WORD = re.compile(
    r"""
      [0-9]{4} [-/.] [0-9]{1,2} [-/.] [0-9]{1,2} (?![0-9])                # 2026-11-16
    | [0-9]{1,2} - (?: [0-9]{1,2}-[0-9]{4} | [a-z]{3}-[0-9]{2,4} ) \b     # 16-11-2026, 16-Nov-26
    | [0-9]{1,2} (?: [/.:] [0-9]+ )+                                      # 16/11, 16.11.26, 10:30
    | [0-9]+ (?: (?:st|nd|rd|th) (?!u) )?                                 # 16, 16th
    | @? [^\W0-9_]+ (?: ' [^\W0-9_]+ )?                                   # I'm, @someone
    | -+>? | [^ ]
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Word:
    text: str  # in lower case and without apostrophes, which people leave out as often as not
    start: int
    end: int


class Message:
    """Punctuation marks count as words; `at` gives "" beyond either end."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.words = [Word(_spelling(found[0]), *found.span()) for found in _WORD.finditer(self.text)]
        self.texts = tuple(word.text for word in self.words)

    def at(self, place: int) -> str:
        return self.texts[place] if 0 <= place < len(self.texts) else ""

    def quote(self, places: range) -> str:
        return self.text[self.words[places[0]].start : self.words[places[-1]].end]

    def find(self, phrase: Sequence[str]) -> Iterator[range]:
        for start, text in enumerate(self.texts):
            if phrase and text == phrase[0] and self.texts[start : start + len(phrase)] == tuple(phrase):
                yield range(start, start + len(phrase))

    def without(self, places: Collection[int]) -> "Message":
        characters = list(self.text)
        for word in (self.words[place] for place in places):
            characters[word.start : word.end] = " " * (word.end - word.start)
        return Message("".join(characters))

    def has_any(self, wanted: Iterable[Sequence[str]]) -> bool:
        return any(any(self.find(phrase)) for phrase in wanted)


def plain(text: str) -> str:
    """Without formatting, emoji, invisible characters or typographic marks."""
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    text = _EMPHASIS.sub("", _EMOJI_NAME.sub(" ", text))
    lines = (" ".join("".join(map(_visible, line)).split()) for line in text.splitlines())
    return "\n".join(line for line in lines if line)


def phrases(listed: str) -> frozenset[tuple[str, ...]]:
    """The words of each phrase in a list with commas between them."""
    return frozenset(Message(" ".join(phrase.split())).texts for phrase in listed.split(","))


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _visible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or character == "\N{VARIATION SELECTOR-16}":
        return ""
    return " " if category[0] == "C" or category in ("So", "Sk") else character


def _spelling(typed: str) -> str:
    word = typed.lower()
    if word in ("'", "i'll"):  # "I'll be out" is no illness
        return word
    return "-" if word.startswith("-") else word.replace("'", "")
