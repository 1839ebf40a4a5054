"""What the writer wants: kernel ridge regression on examples.txt, by meaning, wording and theme."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from importlib.resources import files
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from graph.reading.features import stem_of, themes_of, wording_of
from graph.reading.grammar import Grammar
from graph.reading.parsed import Parsed, parse
from graph.reading.reading import Intent, Writer
from graph.reading.vector_cache import vectors_of
from graph.reading.words import Message
from handbook.embedding import LocalEmbeddings

INTENTS: tuple[Intent, ...] = get_args(Intent)
_LABELS = (*INTENTS, "explain", "urgent")

_TYPES_IN_THE_EXAMPLES = {
    "vacation": ("annual", "earned", "pto"),
    "personal": ("casual",),
    **dict.fromkeys(("sick", "study", "parental", "bereavement", "unpaid"), ()),
}

# Chosen by leave-one-out cross-validation on the examples.
_RIDGE = 0.1
_NARROWNESS = 2.0  # how quickly an example stops counting as its meaning gets further away
_WEIGHT_OF_WORDING = 0.4
_WEIGHT_OF_THEMES = 0.15

Matrix = NDArray[np.float32]

# By intent, or shade of one. Near 1 for a typical message of that kind, and near 0 for any other.
Scores = Mapping[str, float]


class Classifier:
    def __init__(self, embedder: LocalEmbeddings, grammar: Grammar) -> None:
        self._embedder = embedder
        labels, messages = zip(*examples(), strict=True)
        writer = Writer(date.min, "DMY", _TYPES_IN_THE_EXAMPLES)
        known = [parse(message, grammar, writer) for message in messages]
        self._meanings = vectors_of([message.text for message in messages], embedder)
        self._wordings, self._themes = _Overlap(wording_of, known), _Overlap(themes_of, known)
        kernel = np.stack([self._likeness(*pair) for pair in zip(known, self._meanings, strict=True)])
        wanted = np.array([[label in given for label in _LABELS] for given in labels], dtype=np.float32)
        self._weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), wanted).astype(np.float32)

    def scores(self, parsed: Parsed) -> Scores:
        scores = _product(self._weights.T, self._likeness(parsed, self._embedder.vector(parsed.message.text)))
        return dict(zip(_LABELS, scores.tolist(), strict=True))

    def is_foreign(self, parsed: Parsed) -> bool:
        """Whether most of its words are in no example, as in another language."""
        words = parsed.other_words
        unknown = [
            word for word in words if word not in self._wordings and stem_of(word) not in self._wordings
        ]
        return 2 * len(unknown) > len(words) and (len(unknown) > 1 or not unknown[0].isascii())

    def _likeness(self, parsed: Parsed, meaning: Matrix) -> Matrix:
        """To each example."""
        likeness: Matrix = np.exp(_NARROWNESS * (_product(self._meanings, meaning) - 1))
        likeness += _WEIGHT_OF_WORDING * self._wordings.of(parsed)
        return likeness + _WEIGHT_OF_THEMES * self._themes.of(parsed)


class _Overlap:
    """The cosine between a message's set of features and each example's."""

    def __init__(self, features_of: Callable[[Parsed], set[str]], known: Sequence[Parsed]) -> None:
        self._features_of = features_of
        sets = [features_of(parsed) for parsed in known]
        self._sizes = np.array([len(features) for features in sets], dtype=np.float32)
        self._holders: dict[str, list[int]] = {}
        for example, features in enumerate(sets):
            for feature in features:
                self._holders.setdefault(feature, []).append(example)

    def __contains__(self, feature: str) -> bool:
        return feature in self._holders

    def of(self, parsed: Parsed) -> Matrix:
        features = self._features_of(parsed)
        holders = [example for feature in features for example in self._holders.get(feature, ())]
        shared = np.bincount(holders, minlength=len(self._sizes))
        cosines: Matrix = (shared / np.sqrt(self._sizes * len(features))).astype(np.float32)
        return cosines


def _product(matrix: Matrix, vector: Matrix) -> Matrix:
    """Not `@`: BLAS would wake a thread on every core, and they spin for longer than the message takes."""
    product: Matrix = np.einsum("ij,j", matrix, vector)
    return product


def examples() -> Iterator[tuple[list[str], Message]]:
    labels: list[str] = []
    for line in files("graph.reading").joinpath("examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            labels = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield labels, Message(line)
