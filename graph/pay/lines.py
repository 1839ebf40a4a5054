"""Which lines of a payslip a question names, and whether it is about anything else."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from graph.pay.months import MONTH_WORDS
from graph.reading.words import word_set

RUNNING_TOTAL = re.compile(r"\bytd\b|to.date|cumulative", re.IGNORECASE)

_NET = re.compile(r"\b(?:net|netto|take.?home|in.hand)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_LEAST_LIKENESS = 0.83  # "paylsip" is a slip of the hand, and "match" is not "march"
_SHORTEST_TO_RESPELL = 5

_PAY = word_set(
    "pay paid payslip payslips slip slips paystub paystubs stub paycheck salary earn earned earnings"
)
_TOO_COMMON = _PAY | word_set("total amount to of in on and for month my")
_OTHER_NAMES = {
    "tds": "income tax",
    "paye": "income tax",
    "epf": "provident",
    "taxes": "tax",
    "bonuses": "bonus",
}
_USUAL_LINES = word_set("bonus overtime commission gross tax pension arrears ctc")
_PLAIN_WORDS = word_set("""a about ago all amount an and any are at been before between by change changed
    compare compared contribute contributed contribution contributions current currently cut date deducted
    deduction deductions did difference down far for from get go gone got had has have hi higher how i in
    increase increased is it last latest less lower me month months more much my now of on out past please
    pls previous that receive received s see show since so taken tell than the there this three to total two
    up versus vs was wat went were what whats when why with year ytd""")
_OF_ONES_OWN = word_set("i my was were deducted payslip payslips")


def respelled(text: str, names: Collection[str]) -> str:
    """In lower case, with near misses of months, of words for pay and of `names` put right."""
    known = sorted(MONTH_WORDS | _PAY | {word for name in names for word in _words(name)})

    def meant(word: re.Match[str]) -> str:
        is_doubtful = len(word[0]) >= _SHORTEST_TO_RESPELL and word[0] not in _PLAIN_WORDS
        close = get_close_matches(word[0], known, 1, _LEAST_LIKENESS) if is_doubtful else []
        return close[0] if close else word[0]

    return _WORD.sub(meant, text.casefold())


def lines_named(names: Collection[str], text: str) -> list[str]:
    """Every tax for "tax", but one for "income tax". A running total has to be asked for."""
    words = _words(text) - _TOO_COMMON
    totals = [name for name in names if RUNNING_TOTAL.search(name)]
    monthly = _fitting([name for name in names if name not in totals], words)
    if RUNNING_TOTAL.search(text):
        return _fitting(totals, words) or monthly or net_lines(totals)
    return monthly


def net_lines(names: Collection[str]) -> list[str]:
    net = [name for name in names if _NET.search(name)]
    return [name for name in net if not RUNNING_TOTAL.search(name)] or net


def lines_lacking(names: Collection[str], text: str) -> list[str]:
    """What is asked for and is on many payslips, but on none of these."""
    lacking = (_words(text) & _USUAL_LINES) - _vocabulary(names)
    return [word.upper() if word == "ctc" else word for word in sorted(lacking)]


def is_only_about_pay(text: str, names: Collection[str], *, follows_up: bool = False) -> bool:
    """As "what was my HRA?" is. "What is HRA?" and "what is my leave allowance?" are for the handbook."""
    words = _words(respelled(text, names))
    of_pay = (_vocabulary(names) | _USUAL_LINES | _PAY | {"net", "income", "raise"}) - _PLAIN_WORDS
    if not words <= of_pay | MONTH_WORDS | _PLAIN_WORDS:
        return False
    if follows_up:
        return bool(words & (of_pay | MONTH_WORDS | {"month", "months", "year", "why"}))
    if "raise" in words and "did" not in words:
        return False
    asks_for_payday = "when" in words and words.isdisjoint({"did", "was"})
    return bool(words & of_pay and words & (_OF_ONES_OWN | MONTH_WORDS)) and not asks_for_payday


def _fitting(names: Collection[str], words: set[str]) -> list[str]:
    shared = {name: _vocabulary([RUNNING_TOTAL.sub("", name)]) & words for name in names}
    return [name for name, own in shared.items() if own and not any(own < other for other in shared.values())]


def _vocabulary(names: Collection[str]) -> set[str]:
    """Their words, and initials such as HRA."""
    initials = {"".join(word[0] for word in _WORD.findall(name.casefold())) for name in names}
    short = {letters for letters in initials if len(letters) > 1} - _PLAIN_WORDS - MONTH_WORDS
    return short | {word for name in names for word in _words(name)}


def _words(text: str) -> set[str]:
    words = _WORD.findall(_NET.sub("net", text).casefold())
    return {word for one in words for word in _OTHER_NAMES.get(one, one).split()}
