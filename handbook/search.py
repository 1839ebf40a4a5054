"""Ranks one index version's passages against a question."""

from dataclasses import dataclass

import numpy as np

from handbook.embedding import Vector
from handbook.keywords import Keywords
from handbook.passages import Passage
from handbook.store import Embedded
from handbook.synonyms import Synonyms

CANDIDATES = 40  # taken from Chroma, and again by keywords, before sentences are compared
_SENTENCE_WEIGHT = 0.5  # of the best sentence, against the passage as a whole
_KEYWORD_WEIGHT = 0.15  # light: given an equal say, keywords rank worse than vectors alone


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float  # about 0.1 for unrelated text and 0.8 for a plain answer
    sentence_scores: tuple[float, ...]


class Ranker:
    def __init__(self, embedded: list[Embedded]) -> None:
        self._embedded = embedded
        texts = [f"{each.passage.heading}\n{each.passage.text}" for each in embedded]
        self._keywords = Keywords(texts)
        self.synonyms = Synonyms(texts)

    def rank(self, question: str, vector: Vector, nearest: list[int]) -> list[Hit]:
        """Best first. A text that several documents repeat appears once."""
        shares = self._keywords.shares(question)
        candidates = sorted({*nearest, *np.argsort(-shares, kind="stable")[:CANDIDATES].tolist()})
        hits = [_hit(self._embedded[position], vector, shares[position]) for position in candidates]
        distinct: dict[str, Hit] = {}
        for hit in sorted(hits, key=lambda hit: -hit.score):
            distinct.setdefault(hit.passage.text, hit)
        return list(distinct.values())


def _hit(embedded: Embedded, vector: Vector, keyword_share: float) -> Hit:
    whole, *sentences = (embedded.vectors.astype(np.float32) @ vector).tolist()
    meaning = (1 - _SENTENCE_WEIGHT) * whole + _SENTENCE_WEIGHT * max(sentences)
    return Hit(embedded.passage, float(meaning + _KEYWORD_WEIGHT * keyword_share), tuple(sentences))
