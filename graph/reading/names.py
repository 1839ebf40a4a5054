"""Tells a person's name from an occasion or a place, whatever its capitals, by what the word is near to."""

import numpy as np

from graph.reading.words import word_set
from handbook.embedding import LocalEmbeddings

_PEOPLE = """james sarah mike emily priya rahul ahmed fatima wei yuki olga lukas carlos sofia kwame amara dave
    jen nguyen smith"""
_OCCASIONS = """wedding surgery travel exams diwali christmas eid puja family childcare rest moving dentist
    funeral paris thailand school work approval summer football now"""
_LEAST_LEANING = 0.035

# The embedding model has not met these, and finds any rare word rather like a name.
_FESTIVALS = word_set("""sankranti sankranthi makar lohri ugadi gudi padwa bihu baisakhi vaisakhi janmashtami
    rakhi raksha rakshabandhan bandhan chhath dashain tihar vishu ganpati chaturthi teej shivratri shivaratri
    mahashivratri navami karva karwa chauth dhanteras gurpurab ayudha muharram bakrid ramzan ashura nowruz
    purim sukkot shavuot pesach rosh hashanah yom kippur vesak songkran chuseok seollal obon tet kwanzaa
    karneval fasching rosenmontag pfingsten ostern weihnachten silvester fronleichnam hogmanay midsommar""")


class Names:
    def __init__(self, embedder: LocalEmbeddings) -> None:
        self._embedder = embedder
        people, occasions = (
            np.mean([embedder.vector(word) for word in words.split()], axis=0)
            for words in (_PEOPLE, _OCCASIONS)
        )
        self._towards_people = people - occasions

    def __contains__(self, word: object) -> bool:
        leaning = float(self._embedder.vector(str(word)) @ self._towards_people)
        return leaning >= _LEAST_LEANING and word not in _FESTIVALS
