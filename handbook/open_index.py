"""An index version and the additions, ready to be asked. Every way in keeps to what the asker may see."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from threading import RLock

import numpy as np
from numpy.typing import NDArray

from handbook.additions import Stamp
from handbook.audience import Asker
from handbook.chroma import Collection, audience_numbers
from handbook.embedding import Embedder, Vector
from handbook.passages import Passage
from handbook.search import Hit, Ranker
from handbook.store import Embedded, Version


@dataclass(frozen=True)
class Section:
    passages: list[Passage]
    link: str | None


def section_key(passage: Passage) -> str:
    """It outlasts a reindex, for as long as the file and the headings keep their names."""
    return hashlib.sha256("\0".join([passage.path, *passage.headings]).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class OpenSource:
    version: Version
    collection: Collection
    embedded: list[Embedded]


class OpenIndex:
    def __init__(self, source: OpenSource | None, added: list[Embedded], stamp: Stamp, lock: "RLock") -> None:
        self._lock = lock
        self.stamp = stamp
        self._source = source
        self._added_vectors = np.array([each.vectors[0] for each in added], dtype=np.float32)
        # The source's come first, so that its positions and audiences are numbered as in its collection.
        self._embedded = embedded = [*(source.embedded if source else []), *added]
        self._ranker = Ranker(embedded)
        self._audiences = audience_numbers(embedded)
        self._audience_of = np.array([self._audiences[each.placement.limits] for each in embedded])

    def search(self, question: str, asker: Asker, embedder: Embedder) -> list[Hit]:
        theirs = self._audiences_of(asker)
        only = theirs if len(theirs) < len(self._audiences) else None
        allowed = np.isin(self._audience_of, theirs)

        def nearest(vector: Vector, count: int) -> list[int]:
            return [
                *self._nearest_in_source(vector, count, only),
                *self._nearest_added(vector, count, allowed),
            ]

        return self._ranker.search(question, embedder, nearest, allowed) if theirs else []

    def section(self, is_in_it: Callable[[Passage], bool], asker: Asker) -> Section | None:
        allowed = np.flatnonzero(np.isin(self._audience_of, self._audiences_of(asker)))
        theirs = (self._embedded[position] for position in allowed)
        found = [each for each in theirs if is_in_it(each.passage)]
        return Section([each.passage for each in found], found[0].placement.link) if found else None

    def _nearest_in_source(self, vector: Vector, count: int, audiences: list[int] | None) -> list[int]:
        with self._lock:  # for this alone: a slow embedding server must not hold up other questions
            return self._source.collection.nearest(vector, count, audiences) if self._source else []

    def _nearest_added(self, vector: Vector, count: int, allowed: NDArray[np.bool_]) -> list[int]:
        """By comparing with each: a collection is immutable, and one answer is not worth building another."""
        if not len(self._added_vectors):
            return []
        first = len(self._embedded) - len(self._added_vectors)
        positions = first + np.argsort(-(self._added_vectors @ vector), kind="stable")
        return [int(position) for position in positions[allowed[positions]][:count]]

    def _audiences_of(self, asker: Asker) -> list[int]:
        return [
            number for limits, number in self._audiences.items() if all(one.admits(asker) for one in limits)
        ]
