"""One day as it was written: often only a weekday, or a date without its year or month."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from graph.reading.doubt import Doubt, unclear
from graph.reading.grammar import Mention
from graph.reading.reading import Writer
from graph.reading.symbols import YEARS
from graph.reading.vocabulary import PARTS, PHRASES
from graph.reading.words import Message
from hrms.calendars.days import Part

LONGEST_UNMARKED_TURN_OF_MONTH = 14  # days: "28 to 2 Dec" crosses a month; "20 to 18 Nov" is a slip
LONGEST_UNMARKED_TURN_OF_YEAR = 6  # months


@dataclass(frozen=True)
class Point:
    words: str
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    shift: int | None = None  # last, this or next: -1, 0 or 1
    is_coming: bool = False
    is_month_first: bool = False
    part: Part = "full"

    @property
    def is_only_a_weekday(self) -> bool:
        return self.day is None and self.shift is None and not self.is_coming


def point_of(mention: Mention, message: Message, writer: Writer) -> Point:
    half = mention.value("PART", "THIS_PART")
    point = Point(
        words=message.quote(mention.places),
        weekday=mention.value("WEEKDAY"),
        shift=mention.value("SHIFT"),
        is_coming=mention.get("COMING") is not None,
        part="full" if half is None else PARTS[half],
    )
    if figures := mention.get("NUMERIC"):
        return _with_figures(point, message.at(figures.places.start), writer)
    if mention.get("RELATIVE", "THIS_PART"):
        day = writer.today + timedelta(days=mention.value("RELATIVE") or 0)
        return replace(point, year=day.year, month=day.month, day=day.day)
    return _with_date(point, mention, writer.today)


def with_shared_months(points: list[Point]) -> list[Point]:
    """In "16, 17 and 18 Nov 2026" the last day lends the others its month and its year."""
    shared = list(points)
    for n in range(len(points) - 2, -1, -1):
        point, lender = shared[n], shared[n + 1]
        follows_its_month = any(earlier.is_month_first for earlier in points[:n])
        if point.month is None and not follows_its_month:
            point = _with_month_of(point, lender)
        is_another_day = point.day and (point.month, point.day) != (lender.month, lender.day)
        if is_another_day and point.year is None and lender.year:
            turns = (point.month or 0) - (lender.month or 12) >= LONGEST_UNMARKED_TURN_OF_YEAR
            point = replace(point, year=lender.year - turns)
        shared[n] = point
    return shared


def month_after(year: int, month: int, months: int) -> tuple[int, int]:
    years, index = divmod(month - 1 + months, 12)
    return year + years, index + 1


def _with_month_of(point: Point, lender: Point) -> Point:
    if point.day is None or lender.day is None or lender.month is None:
        return point
    turns = point.day > lender.day and lender.day + 30 - point.day <= LONGEST_UNMARKED_TURN_OF_MONTH
    return replace(point, month=month_after(0, lender.month, -turns)[1])


def _with_date(point: Point, mention: Mention, today: date) -> Point:
    point = replace(point, day=mention.value("NUMBER", "ORDINAL"), year=mention.value("YEAR"))
    if (months := mention.value("NAMED_MONTH")) is not None:
        year, month = month_after(today.year, today.month, months)
        return replace(point, year=year, month=month)
    first = mention.get("MONTH", "NUMBER", "ORDINAL")
    return replace(point, month=mention.value("MONTH"), is_month_first=bool(first and first.kind == "MONTH"))


def _with_figures(point: Point, figures: str, writer: Writer) -> Point:
    fields = re.split(r"[-/.]", figures)
    if len(fields) > 3 or any(len(field) > 4 for field in fields):
        raise unclear(figures)
    if len(fields[0]) == 4:
        fields, is_month_first = [*fields[1:], fields[0]], True
    else:
        is_month_first = writer.date_order == "MDY" and fields[1].isdigit()
    month, day = fields[:2] if is_month_first else fields[1::-1]
    year = _year(fields[2], figures) if len(fields) == 3 else None
    number = _month(month, figures, is_month_first)
    return replace(point, year=year, month=number, day=int(day), is_month_first=is_month_first)


def _month(field: str, figures: str, is_month_first: bool) -> int:
    kind, month = ("MONTH", int(field)) if field.isdigit() else PHRASES.get((field,), ("WORD", 0))
    if kind != "MONTH" or not 1 <= month <= 12:
        order = "month" if is_month_first else "day"
        raise Doubt(f"I read “{figures}” with the {order} first, and there is no such date.")
    return month


def _year(field: str, figures: str) -> int:
    year = int(field) + (2000 if len(field) == 2 else 0)
    if year not in YEARS:
        raise Doubt(f"The year in “{figures}” doesn't look right.")
    return year
