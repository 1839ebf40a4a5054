"""Taking pay out of what a person wrote, before a model or a checkpoint can see it."""

import re
from decimal import Decimal

from hrms.payslips import payslips_of
from hrms.record import Sitting

_MASK = "[amount]"
_FEWEST_DIGITS = 3  # a shorter number is a day or a count
# Not a part of a date, a time or a reference such as L-120.
_NUMBER = re.compile(
    r"(?<![\d/:.,])(?<!\w-)(?P<sign>[$€£₹¥] ?)?"
    r"(?P<figure>(?>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*))(?P<thousands>k\b)?(?![/:-]\d|\(k\))"
)
_OWN_PAY = re.compile(
    r"\b(?:my|our)\b[^.?!]*\b(?:pay\w*|salary|wages?|net|gross|bonus|take.?home|income)\b"
    r"|\bi\b[^.?!]*\b(?:paid|earn\w*|make)\b",
    re.IGNORECASE,
)


def without_pay(sitting: Sitting, person_id: int, text: str) -> str:
    """Any figure of their payslips goes, and where they speak of their pay, so does any other amount."""
    if not any(_is_long(number) for number in _NUMBER.finditer(text)):
        return text
    amounts = {abs(amount) for one in payslips_of(sitting, person_id) for amount in one.amounts.values()}
    known = {digits for amount in amounts for digits in _spellings(amount)}
    is_about_pay = _OWN_PAY.search(text) is not None

    def masked(number: re.Match[str]) -> str:
        is_a_year = re.fullmatch(r"20\d\d|401k", number[0]) is not None
        is_pay = _digits(number["figure"]) in known or is_about_pay
        return _MASK if _is_long(number) and is_pay and not is_a_year and not _is_a_date(number) else number[0]

    return _NUMBER.sub(masked, text)


def _is_long(number: re.Match[str]) -> bool:
    return len(_digits(number["figure"])) >= _FEWEST_DIGITS or bool(number["sign"] or number["thousands"])


def _is_a_date(number: re.Match[str]) -> bool:
    return re.fullmatch(r"(?:\d\d?\.)?\d\d?\.20\d\d", number[0]) is not None


def _spellings(amount: Decimal) -> set[str]:
    return {_digits(one) for one in (f"{amount:f}", f"{amount:.2f}", f"{amount:.0f}", str(int(amount)))}


def _digits(figure: str) -> str:
    return "".join(filter(str.isdigit, figure))
