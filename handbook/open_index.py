"""One index version, ready to be asked. Every way in takes the asker, and keeps to what they may see."""

import hashlib
from dataclasses import dataclass
from threading import RLock

import numpy as np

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


class OpenIndex:
    def __init__(
        self, version: Version, collection: Collection, embedded: list[Embedded], lock: "RLock"
    ) -> None:
        self._lock = lock
        self.version = version
        self.collection = collection
        self._embedded = embedded
        self._ranker = Ranker(embedded)
        self._audiences = audience_numbers(embedded)
        self._audience_of = np.array([self._audiences[each.placement.limits] for each in embedded])

    def search(self, question: str, asker: Asker, embedder: Embedder) -> list[Hit]:
        theirs = self._audiences_of(asker)
        only = theirs if len(theirs) < len(self._audiences) else None

        def nearest(vector: Vector, count: int) -> list[int]:
            with self._lock:  # for this alone: a slow embedding server must not hold up other questions
                return self.collection.nearest(vector, count, only)

        return (
            self._ranker.search(question, embedder, nearest, np.isin(self._audience_of, theirs))
            if theirs
            else []
        )

    def section(self, key: str, asker: Asker) -> Section | None:
        allowed = np.flatnonzero(np.isin(self._audience_of, self._audiences_of(asker)))
        theirs = (self._embedded[position] for position in allowed)
        found = [each for each in theirs if section_key(each.passage) == key]
        return Section([each.passage for each in found], found[0].placement.link) if found else None

    def _audiences_of(self, asker: Asker) -> list[int]:
        return [
            number for limits, number in self._audiences.items() if all(one.admits(asker) for one in limits)
        ]
