"""Which questions mean the same. docs/knowledge.md has the measurements."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handbook.embedding import Embedder, Vector
from handbook.scale import Scale

_LEAST_CLOSENESS = 1.2  # where 1 is that of a question and its answer


class Likeness:
    """It keeps the vectors of the last questions, since the next are mostly the same."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._scale: Scale | None = None
        self._vectors: dict[str, Vector] = {}

    def grouped(self, questions: Sequence[str], weights: Sequence[int]) -> list[list[int]]:
        """By position. A group starts with the question that all its others are like, so none can sprawl."""
        if not questions:
            return []
        alike, left, groups = self._alike(questions), np.array(weights), []
        while left.any():
            # The fraction settles a tie for the wording that was asked most.
            centre = int(np.argmax((alike @ left + left / left.sum()) * (left > 0)))
            members = np.flatnonzero(alike[centre] & (left > 0))
            groups.append([centre, *(int(member) for member in members if member != centre)])
            left[members] = 0
        return groups

    def _alike(self, questions: Sequence[str]) -> NDArray[np.bool_]:
        self._scale = self._scale or Scale.of(self._embedder)
        vectors = self._vectors_of(questions)
        is_close = self._scale.closeness(vectors @ vectors.T) >= _LEAST_CLOSENESS
        return is_close | np.eye(len(questions), dtype=bool)

    def _vectors_of(self, questions: Sequence[str]) -> NDArray[np.float32]:
        known = dict(self._vectors)
        if new := [question for question in questions if question not in known]:
            known.update(zip(new, self._embedder.vectors(new), strict=True))
        self._vectors = {question: known[question] for question in questions}
        return np.array([known[question] for question in questions])
