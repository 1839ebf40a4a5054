"""How good the best passage must be for a question to count as covered. docs/search.md has the figures."""

import numpy as np

from handbook.query import Query

_LEAST_LEAD = 0.7
_BACKGROUND_RANK = 10  # a large handbook has something fairly close to any question, and this is how close
_BACKGROUND_WEIGHT = 0.5
_LEAST_BACKGROUND = 0.5  # for a tiny handbook, or a question far from all of it
_SUBJECT_PASSAGES = 3  # how many of the best passages are searched for the question's subjects
_MISSING_SUBJECT = 0.6  # not a veto: a question may mention a subject in passing
_LENGTHS, _EASING = (5, 9, 16), (-0.15, 0, 0.15)  # the story around a question dilutes its scores


def least_score(query: Query, scores: dict[int, float]) -> float:
    """`scores` is by the position of each passage, best first."""
    least = _LEAST_LEAD + _BACKGROUND_WEIGHT * _background(list(scores.values()))
    least -= float(np.interp(query.length, _LENGTHS, _EASING))
    return least if _names_subjects(query, list(scores)[:_SUBJECT_PASSAGES]) else least + _MISSING_SUBJECT


def _background(scores: list[float]) -> float:
    return max([_LEAST_BACKGROUND, *scores[_BACKGROUND_RANK - 1 :]])


def _names_subjects(query: Query, positions: list[int]) -> bool:
    """A page on health plans sounds much like an answer about fertility treatment, though it names none."""
    return all(counts[positions].any() for counts in query.subjects)
