"""Which questions mean the same. docs/knowledge.md has the measurements."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handbook.embedding import Embedder
from handbook.scale import Scale

_LEAST_CLOSENESS = 1.2  # where 1 is that of a question and its answer


def grouped(questions: Sequence[str], weights: Sequence[int], embedder: Embedder) -> list[list[int]]:
    """By position. Each group starts with the question that all its others are like, so none can sprawl."""
    if not questions:
        return []
    alike, left, groups = _alike(questions, embedder), np.array(weights), []
    while left.any():
        centre = int(np.argmax((alike @ left + left / left.sum()) * (left > 0)))
        members = np.flatnonzero(alike[centre] & (left > 0))
        groups.append([centre, *(int(member) for member in members if member != centre)])
        left[members] = 0
    return groups


def _alike(questions: Sequence[str], embedder: Embedder) -> NDArray[np.bool_]:
    vectors = np.array(embedder.vectors(questions))
    closeness = Scale.of(embedder).closeness(vectors @ vectors.T)
    return (closeness >= _LEAST_CLOSENESS) | np.eye(len(questions), dtype=bool)
