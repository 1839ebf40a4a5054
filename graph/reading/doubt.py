"""Why the days in a message can't be taken, in words for the person who wrote it."""

from datetime import date

from graph.reading.reading import Edit, Gap
from graph.reading.vocabulary import MONTHS, WEEKDAYS
from hrms.calendars.days import Days, Part


class Doubt(Exception):
    """Its text is a full sentence."""

    def __init__(self, text: str, gap: Gap | None = None) -> None:
        super().__init__(text)
        self.gap = gap


def date_name(day: date) -> str:
    return f"{day.day} {month_name(day.month)} {day.year}"


def month_name(month: int) -> str:
    return MONTHS[month - 1].title()


def weekday_name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()


def either(words: str, one: date, other: date) -> Doubt:
    gap = Gap("choice", {one: "full", other: "full"})
    return Doubt(f"“{words}” could be {date_name(one)} or {date_name(other)}.", gap)


def which_half(days: Days, edit: Edit = "replace") -> Doubt:
    return Doubt("For a half day I need to know which half.", Gap("half", days, edit))


def no_end(first: date, part: Part) -> Doubt:
    gap = Gap("end", {first: "pm" if part == "pm" else "full"})
    return Doubt(f"I see that it starts on {date_name(first)}, but not when it ends.", gap)


def unclear(words: str) -> Doubt:
    return Doubt(f"I'm not sure what “{words}” means for your dates.")


def backwards(first: date, last: date) -> Doubt:
    return Doubt(f"The end, {date_name(last)}, is before the start, {date_name(first)}.")
