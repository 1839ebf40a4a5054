"""A question in the handbook's own words, and where those words occur."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handbook.keywords import FILLER, Counts, Keywords, Phrase, phrase, rarity, stem, words
from handbook.spelling import respellings
from handbook.vocabulary import vocabulary

_MOST_TERMS = 40  # a pasted page must not cost more than a long question
# A handbook seldom uses these, so they would pass for the question's most telling words.
_CHATTER = frozenset(
    words(
        """able actually allow allowed anymore anyone anything ever folks go going guys happen happens hello
        hey hi keep keeps know like now out please possible question really something stuff thanks thing
        things up usually whos wondering yet"""
    )
)
# In "is there a shower?" and "will you pay for books?", the thing asked for is a subject, whatever it is.
_ASKED_FOR = re.compile(
    r"""(?:^|[,.?!]) \s* (?: (?:is|are)\ there | can\ (?:i|we)\ get
        | (?:do|does|will)\ (?:\w+\ ){1,2}?
          (?:get|have(?!\ to)|offer|provide|cover|reimburse|pay\ for|help\ with)
    )\b (.*?) (?= [,.?!(] | \b(?:and|or|but|if|when|while)\b | $)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Term:
    """A word or a phrase of the question, together with its synonyms."""

    counts: Counts  # in each passage
    usual_names: tuple[str, ...]  # what this handbook calls it, where that differs
    is_subject: bool


@dataclass(frozen=True)
class Query:
    text: str  # to embed
    length: int  # of the question, in words
    word_scores: Counts  # BM25+ for each passage, as a share of the most that the question could score
    subjects: list[Counts]  # how often each passage names each subject of the question


class QueryMaker:
    """Passages that are not allowed count as empty, so that they have no bearing on the query."""

    def __init__(self, keywords: Keywords, allowed: NDArray[np.bool_]) -> None:
        self._keywords = keywords
        self._allowed = allowed
        self._vocabulary = vocabulary()

    def query(self, question: str) -> Query:
        question = re.sub(r"\w+", lambda match: self._spelt_out(match[0]), question)
        wordings = list(dict.fromkeys(self._wordings(question)))[:_MOST_TERMS]
        asked_for = {wording for text in _ASKED_FOR.findall(question) for wording in self._wordings(text)}
        terms = [self._term(wording, wording in asked_for) for wording in wordings]
        names = dict.fromkeys(name for term in terms for name in term.usual_names)
        return Query(
            text=" ".join([question, *(f"({name})" for name in names)]),
            length=len(words(question)),
            word_scores=self._word_scores(terms),
            subjects=[term.counts for term in terms if term.is_subject],
        )

    def _word_scores(self, terms: list[Term]) -> Counts:
        counts = np.array([term.counts for term in terms]).reshape(len(terms), len(self._allowed))
        weights = np.array([rarity(term.counts, self._allowed.sum()) for term in terms])
        return np.asarray(weights / weights.sum() @ self._keywords.strengths(counts))

    def _spelt_out(self, typed: str) -> str:
        word = typed.casefold()
        if word in self._vocabulary.shorthand:
            return self._vocabulary.shorthand[word]
        if word in FILLER or word in _CHATTER or self._is_known(word):
            return typed
        written = self._keywords.spellings, self._vocabulary.spellings
        close = sorted(one for one in respellings(word) if any(one in each for each in written))
        return max(filter(self._is_known, close), key=self._uses, default=typed)

    def _is_known(self, word: str) -> bool:
        return word in self._vocabulary.spellings or self._counts((stem(word),)).any().item()

    def _wordings(self, question: str) -> Iterator[Phrase]:
        written, stems = words(question), phrase(question)
        start = 0
        while start < len(stems):
            length = self._vocabulary.phrase_length(stems[start:])
            if length > 1 or not (written[start] in FILLER or written[start] in _CHATTER):
                yield stems[start : start + length]
            start += length

    def _term(self, wording: Phrase, asked_for: bool) -> Term:
        senses = self._vocabulary.senses.get(wording, [])
        synonyms = {phrase(name) for sense in senses for name in sense.names}
        usual = [max(sense.names, key=self._uses) for sense in senses]
        return Term(
            counts=np.sum([self._counts(one) for one in {wording, *synonyms}], axis=0),
            usual_names=tuple(name for name in usual if self._uses(name) and phrase(name) != wording),
            is_subject=asked_for or any(sense.is_subject for sense in senses),
        )

    def _uses(self, name: str) -> int:
        return int(np.count_nonzero(self._counts(phrase(name))))

    def _counts(self, wanted: Phrase) -> Counts:
        return self._keywords.counts(wanted) * self._allowed
