"""Employees ask about "vacation" when their handbook says "paid time off", and the other way round."""

import re

_SAME_THING = (
    ("paid time off", "pto", "vacation", "annual leave", "earned leave"),
    ("remote work", "work from home", "working from home", "wfh", "telework"),
    ("parental leave", "maternity leave", "paternity leave", "mat leave"),
    ("bereavement leave", "compassionate leave", "funeral leave"),
)


class Synonyms:
    def __init__(self, texts: list[str]) -> None:
        words = _spaced(" ".join(texts))
        self._usual: dict[str, str] = {}  # from each term to the one that this handbook uses most
        for terms in _SAME_THING:
            uses = {term: words.count(f" {term} ") for term in terms}
            if any(uses.values()):
                self._usual |= dict.fromkeys(terms, max(terms, key=uses.__getitem__))

    def widen(self, question: str) -> str:
        words = _spaced(question)
        usual = {usual for term, usual in self._usual.items() if f" {term} " in words}
        return " ".join([question, *(f"({term})" for term in sorted(usual) if f" {term} " not in words)])


def _spaced(text: str) -> str:
    return " " + re.sub(r"\W+", " ", text.casefold()) + " "
