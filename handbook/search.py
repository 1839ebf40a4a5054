"""Ranks one index version's passages against a question."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handbook.embedding import Embedder, Vector
from handbook.keywords import Keywords
from handbook.passages import Passage
from handbook.store import Embedded
from handbook.synonyms import Synonyms

_LEAST_SCORE = 0.40  # docs/handbook.md shows what other values do
_CANDIDATES = 40  # taken from Chroma, and again by keywords, before sentences are compared
_SENTENCE_WEIGHT = 0.5  # of the best sentence, against the passage as a whole
_KEYWORD_WEIGHT = 0.15  # light: given an equal say, keywords rank worse than vectors alone


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float  # about 0.1 for unrelated text and 0.8 for a plain answer
    sentence_scores: tuple[float, ...]
    answers: bool  # whether it is good enough to quote; the first hit's says if the question is covered
    link: str | None


Nearest = Callable[[Vector, int], list[int]]  # positions, from Chroma, of allowed passages only


class Ranker:
    def __init__(self, embedded: list[Embedded]) -> None:
        self._embedded = embedded
        texts = [f"{each.passage.heading}\n{each.passage.text}" for each in embedded]
        self._keywords = Keywords(texts)
        self._synonyms = Synonyms(texts)

    def search(
        self, question: str, embedder: Embedder, nearest: Nearest, allowed: NDArray[np.bool_]
    ) -> list[Hit]:
        """Best first, and only of the passages that are `allowed`. A repeated text appears once."""
        question = self._synonyms.widen(question)
        vector, shares = embedder.vector(question), self._keywords.shares(question)
        by_keywords = [position for position in np.argsort(-shares, kind="stable") if allowed[position]]
        candidates = sorted({*nearest(vector, _CANDIDATES), *by_keywords[:_CANDIDATES]})
        hits = [_hit(self._embedded[position], vector, shares[position]) for position in candidates]
        distinct: dict[str, Hit] = {}
        for hit in sorted(hits, key=lambda hit: -hit.score):
            distinct.setdefault(hit.passage.text, hit)
        return list(distinct.values())


def _hit(embedded: Embedded, vector: Vector, keyword_share: float) -> Hit:
    whole, *sentences = (embedded.vectors.astype(np.float32) @ vector).tolist()
    meaning = (1 - _SENTENCE_WEIGHT) * whole + _SENTENCE_WEIGHT * max(sentences)
    score = float(meaning + _KEYWORD_WEIGHT * keyword_share)
    return Hit(embedded.passage, score, tuple(sentences), score >= _LEAST_SCORE, embedded.placement.link)
