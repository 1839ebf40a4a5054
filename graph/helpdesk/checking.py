"""Holds a model's draft against the handbook's text."""

import re

from graph.helpdesk.answer import Answer, Quote
from graph.helpdesk.drafting import Citation, Draft
from graph.helpdesk.excerpts import excerpt, with_lead_in
from handbook.formats.blocks import tidy
from handbook.passages import Passage

_LEAST_QUOTE_CHARACTERS = 10
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TEENS = "sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 2)},
    **{word: word for word in ("half", "twice", "double", "dozen", "hundred", "thousand", "million")},
}
_NUMBER = re.compile(rf"\d+(?:[.,:/]\d+)*|[¼½¾]|\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_THOUSANDS_MARK = re.compile(r",(?=\d{3}\b)")
_MEASURE = re.compile(
    r"\b(minute|hour|day|week|fortnight|month|quarter|year|percent|dollar|euro|pound|rupee"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|january|february|march|april|may(?= \d)|(?<=\d )may|june|july|august|september|october"
    r"|november|december|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)s?\b"
)
_SIGN = re.compile(r"[%$€£¥₹]")
# Slack makes a link of a bare domain too.
_ADDRESS = re.compile(r"\w+://\S*[\w/]|[\w.+-]*[@#][\w.-]*\w|\b[\w.-]+\.[a-z]{2,}(?:/\S*[\w/])?")


def checked_answer(draft: Draft, passages: list[Passage]) -> Answer | None:
    """None unless every quote is in its passage, and every fact in the wording is in a quote."""
    found = [_verified(citation, passages) for citation in draft.citations]
    quotes = list(dict.fromkeys(quote for quote in found if quote))
    wording = tidy(draft.answer)
    if not draft.covered or not wording or not quotes or None in found:
        return None
    if not _facts(wording) <= _facts(" ".join(quote.text for quote in quotes)):
        return None
    answer = Answer(wording=wording, quotes=quotes, passages=passages)
    return answer if answer.fits else None


def _verified(citation: Citation, passages: list[Passage]) -> Quote | None:
    """The whole sentences around the quote, so that it cannot be cut short of a "not" or an "unless"."""
    wanted = _plain(tidy(citation.quote)).strip("\"'")
    if not 1 <= citation.passage <= len(passages) or len(wanted) < _LEAST_QUOTE_CHARACTERS:
        return None
    passage = passages[citation.passage - 1]
    sentences = [_plain(sentence) for sentence in passage.sentences]
    if (start := " ".join(sentences).find(wanted)) < 0:
        return None
    touched, offset = set(), 0
    for position, sentence in enumerate(sentences):
        if offset < start + len(wanted) and start < offset + len(sentence):
            touched |= with_lead_in(passage, position)
        offset += len(sentence) + 1
    return Quote(excerpt(passage, touched), passage)


def _plain(text: str) -> str:
    return text.translate(_PLAIN_MARKS).casefold()


def _facts(text: str) -> set[str]:
    """Numbers, in figures or in words; units, months and weekdays; addresses, mentions and channels."""
    text = _plain(text)
    numbers = {
        _NUMBER_WORDS.get(number) or _THOUSANDS_MARK.sub("", number) for number in _NUMBER.findall(text)
    }
    return {*numbers, *_MEASURE.findall(text), *_SIGN.findall(text), *_ADDRESS.findall(text)}
