"""What one cell may hold. A reader's ValueError ends a sentence: the fault, then the cure."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import NoReturn, TypeVar

from hrms.policy.schema import DateOrder, Policy
from hrms.sheets.dates import read_date
from hrms.wording import listed

_Meaning = TypeVar("_Meaning")

_LONGEST_TEXT = 200
_MOST_DAYS = 999  # under a thousand, so that 1,234 can only be a decimal
_MOST_CHOICES_NAMED = 12
_EMAIL = re.compile(r"[^@\s<>,;:]+@[^@\s<>,;:]+\.[^@\s<>,;:.]+")
_FIGURE = r"(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d\d?)?"
_AMOUNT = re.compile(rf"(?P<sign>[-−–+(]?) ?(?P<figure>{_FIGURE})\)?(?: ?days?)?")


def folded(name: str) -> str:
    """The same for names that differ only in letter case, spaces or punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


@dataclass(frozen=True)
class Conventions:
    """What the cells of one file are read against."""

    policy: Policy
    date_order: DateOrder | None

    @cached_property
    def locations(self) -> dict[str, str]:
        return {folded(key): key for key in self.policy.locations}

    @cached_property
    def leave_types(self) -> dict[str, str]:
        names = [(name, key) for key, others in self.policy.type_names.items() for name in (key, *others)]
        return {folded(name + ending): key for ending in ("leave", "") for name, key in names}


def text(cell: str, _: Conventions | None = None) -> str:
    if len(cell) > _LONGEST_TEXT:
        raise ValueError(f"is longer than the limit of {_LONGEST_TEXT} characters. Shorten it")
    return cell


def email(cell: str, _: Conventions | None = None) -> str:
    bare = re.sub(r"^mailto:|^[^<>@]*<(?=.*>$)|>$", "", text(cell).lower())
    if not _EMAIL.fullmatch(bare):
        raise ValueError("is not an e-mail address. Write the one that this person has in Slack")
    return bare


def day(cell: str, conventions: Conventions) -> date:
    return read_date(text(cell), conventions.date_order)


def amount(cell: str, _: Conventions) -> Fraction:
    if not (match := _AMOUNT.fullmatch(cell.lower())):
        raise ValueError("is not a number of days. Write one such as 12 or 7.5")
    if (size := Fraction(match["figure"].replace(",", "."))) > _MOST_DAYS:
        raise ValueError(f"is more than the limit of {_MOST_DAYS} days. Correct it")
    return size if match["sign"] in ("", "+") else -size


def hours(cell: str, _: Conventions) -> NoReturn:
    raise ValueError("is in hours, which are not supported. Give whole or half days, and leave this empty")


def location(cell: str, conventions: Conventions) -> str:
    known = list(conventions.policy.locations)
    if found := cell if cell in known else conventions.locations.get(folded(cell)):
        return found
    raise ValueError(f"is not a location in the policy. Write {_choices(known)}, or add it to the policy")


def leave_type(cell: str, conventions: Conventions) -> str:
    known = list(conventions.policy.leave_types)
    if found := cell if cell in known else conventions.leave_types.get(folded(cell)):
        return found
    raise ValueError(f"is not a leave type in the policy. Write {_choices(known)}, or add it as an alias")


def one_of(spellings: Mapping[_Meaning, str], cure: str) -> Callable[[str, Conventions], _Meaning]:
    """`spellings` gives each meaning's accepted words, with commas between them."""
    meanings = {folded(word): meaning for meaning, words in spellings.items() for word in words.split(",")}

    def read(cell: str, _: Conventions) -> _Meaning:
        if folded(cell) not in meanings:
            raise ValueError(cure)
        return meanings[folded(cell)]

    return read


def _choices(names: list[str]) -> str:
    more = ["another of them"] if len(names) > _MOST_CHOICES_NAMED else []
    return listed(names[:_MOST_CHOICES_NAMED] + more, "or")
