"""Why the days in a message can't be taken, in words for the person who wrote it."""

from collections.abc import Iterable
from datetime import date

from graph.reading.reading import Edit, Gap
from graph.reading.vocabulary import MONTHS, WEEKDAYS
from hrms.calendars.days import Days, Part

MOST_READINGS = 4


class Doubt(Exception):
    """Its text is a full sentence."""

    def __init__(self, text: str, gap: Gap | None = None) -> None:
        super().__init__(text)
        self.gap = gap


class Fork(Doubt):
    """The day written at the word `at` could be any of `dates`. If it is a slip, none may be assumed."""

    def __init__(self, text: str, at: int, dates: Iterable[date], *, is_a_slip: bool = False) -> None:
        super().__init__(text)
        self.at, self.dates, self.is_a_slip = at, list(dict.fromkeys(dates)), is_a_slip


def date_name(day: date) -> str:
    return f"{day.day} {month_name(day.month)} {day.year}"


def month_name(month: int) -> str:
    return MONTHS[month - 1].title()


def weekday_name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()


def choice(text: str, readings: Iterable[Days], edit: Edit = "replace") -> Doubt:
    distinct = dict.fromkeys(tuple(sorted(days.items())) for days in readings if days)
    offered = tuple(map(dict, distinct))[:MOST_READINGS]
    first_days: Days = {min(days): days[min(days)] for days in offered}
    return Doubt(text, Gap("choice", first_days, edit, offered) if offered else None)


def which_half(halved: Days, days: Days) -> Doubt:
    """`days` are all of the request's."""
    halves: tuple[Part, Part] = ("am", "pm")
    readings = tuple(dict(sorted((days | dict.fromkeys(halved, half)).items())) for half in halves)
    return Doubt("For a half day I need to know which half.", Gap("half", halved, readings=readings))


def first_day(day: date, part: Part) -> Days:
    """Leave that starts in the morning takes all of its first day."""
    return {day: "pm" if part == "pm" else "full"}


def no_end(first: date, part: Part) -> Doubt:
    gap = Gap("end", first_day(first, part))
    return Doubt(f"I see that it starts on {date_name(first)}, but not when it ends.", gap)


def unclear(words: str) -> Doubt:
    return Doubt(f"I'm not sure what “{words}” means for your dates.")


def backwards(first: date, last: date) -> Doubt:
    return Doubt(f"The end, {date_name(last)}, is before the start, {date_name(first)}.")
