"""Tells a person's name from an occasion or a place, whatever its capitals, by what the word is near to."""

import numpy as np

from handbook.embedding import LocalEmbeddings

_PEOPLE = """james sarah mike emily priya rahul ahmed fatima wei yuki olga lukas carlos sofia kwame amara dave
    jen nguyen smith"""
_OCCASIONS = """wedding surgery travel exams diwali christmas eid puja family childcare rest moving dentist
    funeral paris thailand school work approval summer football now"""
_LEAST_LEANING = 0.035


class Names:
    def __init__(self, embedder: LocalEmbeddings) -> None:
        self._embedder = embedder
        people, occasions = (
            np.mean([embedder.vector(word) for word in words.split()], axis=0)
            for words in (_PEOPLE, _OCCASIONS)
        )
        self._towards_people = people - occasions

    def __contains__(self, word: object) -> bool:
        return float(self._embedder.vector(str(word)) @ self._towards_people) >= _LEAST_LEANING
