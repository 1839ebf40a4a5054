"""Leave as local dates, each a whole day or one half of it."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction
from typing import Literal

Half = Literal["am", "pm"]
Part = Literal["full"] | Half | int  # a number is minutes, at no stated time of day
Days = dict[date, Part]

ONE_DAY = timedelta(days=1)


def dates_between(first: date, last: date) -> Iterator[date]:
    """Both ends included."""
    return (first + timedelta(days=n) for n in range((last - first).days + 1))


def share_of_day(part: Part) -> Fraction:
    return Fraction(1) if part == "full" else Fraction(1, 2)


def shared_days(ours: Days, theirs: Days) -> list[date]:
    """The dates on which both claim the same time. A morning and an afternoon fit together."""
    return sorted(day for day in ours.keys() & theirs.keys() if {ours[day], theirs[day]} != {"am", "pm"})
