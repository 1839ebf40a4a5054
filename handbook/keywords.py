"""Matching by words, which catches the names and figures that sentence vectors blur."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.75  # BM25's b
_SUFFIX = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ments?|ed|es|e|y|(?<!s)s)$")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about after all also am an and any are as at be been before but by can could d did didn do does
        doesn don for from get gets got had has have how i if im in into is isn it its just ll m many me much
        my need no not of ok okay on or our re s should so some someone still t than that the their them then
        there they this to too us ve want was we were what whats when where which while who why will with
        would you your""",
    )
)


def terms(text: str) -> list[str]:
    """Stems of the words that carry meaning. "401(k)" and "401k" are the same term."""
    words = re.findall(r"\w+", re.sub(r"(?<=\d)\((\w)\)", r"\1", text.casefold()))
    return [_SUFFIX.sub("", word) for word in words if word not in _FILLER]


class Keywords:
    """BM25 over a fixed list of texts."""

    def __init__(self, texts: list[str]) -> None:
        counts = [Counter(terms(text)) for text in texts]
        average_length = sum(count.total() for count in counts) / len(counts) or 1
        self._size = len(texts)
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        for position, count in enumerate(counts):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / average_length)
            for term, times in count.items():
                self._weights[term][position] = times / (times + damping)

    def shares(self, question: str) -> NDArray[np.float64]:
        """Each text's score as a share of the most that the question could score."""
        scores = np.zeros(self._size)
        rarities = {term: self._rarity(term) for term in terms(question)}
        for term, rarity in rarities.items():
            for position, weight in self._weights.get(term, {}).items():
                scores[position] += rarity * weight
        return scores / (sum(rarities.values()) or 1)

    def _rarity(self, term: str) -> float:
        holders = len(self._weights.get(term, {}))
        return math.log(1 + (self._size - holders + 0.5) / (holders + 0.5))
