"""What the writer wants: kernel ridge regression on examples.txt, by meaning and by wording."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby, pairwise
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from graph.reading.grammar import Grammar, Mention
from graph.reading.leave_types import Naming, namings_in
from graph.reading.reading import Intent
from graph.reading.words import Message
from handbook.embedding import LocalEmbeddings

INTENTS: tuple[Intent, ...] = get_args(Intent)

_TYPES_IN_THE_EXAMPLES = {
    "vacation": ("annual", "earned", "pto"),
    "sick": (),
    "personal": ("casual",),
    **dict.fromkeys(("study", "parental", "bereavement", "unpaid"), ()),
}
_RIDGE = 0.1
_NARROWNESS = 1.0  # how quickly an example stops counting as its meaning gets further away
_WEIGHT_OF_WORDING = 0.6

# A score is near 1 for a typical message of its intent and near 0 for any other.
_LEAST_SCORE = 0.3
_LEAST_SCORE_TO_WRITE_UNDATED = 0.55
_WRITES = ("book", "cancel", "change")

Matrix = NDArray[np.float32]


class Classifier:
    def __init__(self, embedder: LocalEmbeddings, grammar: Grammar) -> None:
        self._embedder = embedder
        intents, messages = zip(*examples(), strict=True)
        wordings = [
            _wording(message, grammar.mentions(message), namings_in(message, _TYPES_IN_THE_EXAMPLES))
            for message in messages
        ]
        self._columns = {feature: n for n, feature in enumerate(sorted(set().union(*wordings)))}
        self._meanings = np.stack([self._meaning(message) for message in messages])
        rows = np.stack([self._row(wording) for wording in wordings])
        kernel = _nearness(self._meanings @ self._meanings.T) + _WEIGHT_OF_WORDING * (rows @ rows.T)
        wanted = np.array([[intent == known for known in INTENTS] for intent in intents], dtype=np.float32)
        self._by_example = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), wanted)
        self._by_feature = _WEIGHT_OF_WORDING * rows.T @ self._by_example

    def intent_of(
        self, message: Message, mentions: Sequence[Mention], namings: Sequence[Naming], may_book: bool
    ) -> Intent:
        """Whatever is not clearly something else is a question for the handbook."""
        scores = _nearness(self._meanings @ self._meaning(message)) @ self._by_example
        scores += self._row(_wording(message, mentions, namings)) @ self._by_feature
        if not may_book:
            scores[INTENTS.index("book")] = 0
        best = INTENTS[int(scores.argmax())]
        least = _LEAST_SCORE_TO_WRITE_UNDATED if best in _WRITES and not mentions else _LEAST_SCORE
        return best if scores.max() >= least else "question"

    def _meaning(self, message: Message) -> Matrix:
        return self._embedder.vector(message.text)

    def _row(self, wording: set[str]) -> Matrix:
        row = np.zeros(len(self._columns), dtype=np.float32)
        row[[self._columns[feature] for feature in wording if feature in self._columns]] = (
            len(wording) ** -0.5
        )
        return row


def examples() -> Iterator[tuple[str, Message]]:
    intent = ""
    for line in files("graph.reading").joinpath("examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            intent = line.strip("[]")
        elif line and not line.startswith("#"):
            yield intent, Message(line)


def _nearness(cosines: Matrix) -> Matrix:
    nearness: Matrix = np.exp(_NARROWNESS * (cosines - 1))
    return nearness


def _wording(message: Message, mentions: Sequence[Mention], namings: Sequence[Naming]) -> set[str]:
    """Words and pairs of words. All dates count as one word, and so do all of a policy's types."""
    masks = {place: "<type>" for naming in namings for place in naming.places}
    masks |= {place: "<days>" for mention in mentions if mention.rule != "unread" for place in mention.places}
    masked = (masks.get(place, word) for place, word in enumerate(message.texts))
    words = ["<start>", *(word for word, _ in groupby(masked) if len(word) > 1 or word.isalnum())]
    return {*words, *(f"{one} {other}" for one, other in pairwise(words))}
