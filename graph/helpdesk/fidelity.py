"""Whether a sentence keeps to its quotes. It errs towards refusing, which costs a repair or a quotation."""

import re

from graph.helpdesk.answer import Quote
from graph.helpdesk.figures import figures, in_digits, rival_amounts
from graph.helpdesk.qualifiers import (
    after_negations,
    changed_qualifiers,
    dropped_audiences,
    without_qualifiers,
)
from handbook.keywords import stem

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_GRAMMAR = frozenset(
    re.findall(
        r"\w+",
        """a also an and are as at be been being by d do does employee employees for from get gets has have in
        into is it its ll of on our re s that the their them there these they this those to us ve we which who
        will with you your""",
    )
)
# Slack makes a link of a bare domain too.
_ADDRESS = re.compile(r"\w+://\S*[\w/]|[\w.+-]*[@#][\w.-]*\w|\b[\w.-]+\.[a-z]{2,}(?:/\S*[\w/])?")
_WORD_OR_SYMBOL = re.compile(r"[^\W\d]+|[^\w\s.,;:!'\"()/-]")


def departure(sentence: str, quotes: list[Quote]) -> str | None:
    """How the sentence departs from the quotes, or None if code can see no difference."""
    said = in_digits(plain(sentence))
    quoted = in_digits(plain("\n".join(quote.text for quote in quotes)))
    headings = in_digits(plain("\n".join(quote.passage.heading for quote in quotes)))
    if not _words(said) and not figures(said):
        return "It says nothing."
    if added := _added(said, f"{quoted}\n{headings}"):
        return f"Its quotes don't have: {', '.join(added)}."
    if changed := changed_qualifiers(said, quoted, headings) + dropped_audiences(said, quoted):
        return f"It adds or drops: {', '.join(changed)}."
    if not _denied(said) <= _denied(quoted) | _denied(headings):
        return 'It puts a "not" on another word than its quotes do.'
    if rivals := rival_amounts(said, quoted):
        return f"It must give all of these, in order: {', '.join(rivals)}."
    return None


def plain(text: str) -> str:
    return text.translate(_PLAIN_MARKS).casefold()


def _added(said: str, source: str) -> list[str]:
    """The question's words get no pass: a model that is asked about dogs would put dogs in any rule."""
    known = {stem(word) for word in _WORD_OR_SYMBOL.findall(source)}
    return [
        *sorted(figures(said) - figures(source)),
        *sorted({*_ADDRESS.findall(said)} - {*_ADDRESS.findall(source)}),
        *dict.fromkeys(word for word in _words(said) if stem(word) not in known),
    ]


def _words(text: str) -> list[str]:
    return [word for word in _WORD_OR_SYMBOL.findall(without_qualifiers(text)) if word not in _GRAMMAR]


def _denied(text: str) -> set[str]:
    """The first word that carries meaning after each "not"."""
    return {stem(word) for rest in after_negations(text) for word in _words(rest)[:1]}
