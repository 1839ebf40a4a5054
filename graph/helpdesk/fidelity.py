"""Whether a sentence keeps to its quotes. It errs towards refusing, which costs a repair or a quotation."""

import re
from collections import Counter

from graph.helpdesk.answer import Quote
from graph.helpdesk.figures import figures, in_digits
from handbook.keywords import terms

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
# Words that narrow a rule, by kind. A sentence may swap one for another of its kind. The first match counts.
_QUALIFIERS = {
    "ceiling": r"up to|at most|(?:no|not) more than|(?:a )?maximum|capped",
    "floor": r"at least|(?:no|not) (?:less|fewer) than|(?:a )?minimum",
    "negation": r"(?:may |can )?not|no|never|none|nobody|nothing|neither|cannot|\w+n't",
    "lack": r"without",
    "exception": r"unless|except|excluding|other than|however",
    "restriction": r"only|solely",
    "condition": r"if|when|whenever|once|as long as|provided that|subject to|depending",
    "before": r"before|prior to|until",
    "after": r"after",
    "within": r"within",
    "duty": r"must|(?:have|has|needs?|required) to",
    "advice": r"should",
    "habit": r"usually|typically|generally|normally|often|sometimes",
    "possibility": r"(?<!\d )may(?! \d)|might|can|could",
    "report": r"(?:tell|inform)(?: \w+){1,2} (?:that|they)|say|pretend|(?:answer|reply|claim) (?:that|with)",
}
_QUALIFIER = re.compile("|".join(rf"\b(?P<{kind}>{words})\b" for kind, words in _QUALIFIERS.items()))
_HARMLESS_TO_ADD = "possibility"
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
    if changed := _changed_qualifiers(said, quoted, headings):
        return f"It adds or drops: {', '.join(changed)}."
    return None


def plain(text: str) -> str:
    return text.translate(_PLAIN_MARKS).casefold()


def _added(said: str, source: str) -> list[str]:
    """The question's words get no pass: a model that is asked about dogs would put dogs in any rule."""
    known = {_stem(word) for word in _WORD_OR_SYMBOL.findall(source)}
    return [
        *sorted(figures(said) - figures(source)),
        *sorted({*_ADDRESS.findall(said)} - {*_ADDRESS.findall(source)}),
        *dict.fromkeys(word for word in _words(said) if _stem(word) not in known),
    ]


def _words(text: str) -> list[str]:
    return [word for word in _WORD_OR_SYMBOL.findall(_QUALIFIER.sub(" ", text)) if word not in _GRAMMAR]


def _stem(word: str) -> str:
    return "".join(terms(word)) or word


def _changed_qualifiers(said: str, quoted: str, headings: str) -> list[str]:
    kept, wanted = _qualifiers(said), _qualifiers(quoted)
    if not any(kind == "negation" for kind, _ in wanted):  # as in a list under "What we don't pay for"
        wanted += [(kind, words) for kind, words in _qualifiers(headings) if kind == "negation"][:1]
    have, need = Counter(kind for kind, _ in kept), Counter(kind for kind, _ in wanted)
    changed = {*(need.keys() - have.keys()), *(have.keys() - need.keys() - {_HARMLESS_TO_ADD})}
    if have["negation"] != need["negation"]:
        changed.add("negation")
    return list(dict.fromkeys(words for kind, words in (*wanted, *kept) if kind in changed))


def _qualifiers(text: str) -> list[tuple[str, str]]:
    return [(str(found.lastgroup), found[0]) for found in _QUALIFIER.finditer(text)]
