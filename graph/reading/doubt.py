"""Why the days in a message can't be taken, in words for the person who wrote it."""

from datetime import date

from graph.reading.vocabulary import MONTHS, WEEKDAYS


class Doubt(Exception):
    """Its text is a full sentence."""


def date_name(day: date) -> str:
    return f"{day.day} {month_name(day.month)} {day.year}"


def month_name(month: int) -> str:
    return MONTHS[month - 1].title()


def weekday_name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()


def either(words: str, one: date, other: date) -> Doubt:
    return Doubt(f"“{words}” could be {date_name(one)} or {date_name(other)}.")


def unclear(words: str) -> Doubt:
    return Doubt(f"I'm not sure what “{words}” means for your dates.")


def backwards(first: date, last: date) -> Doubt:
    return Doubt(f"The end, {date_name(last)}, is before the start, {date_name(first)}.")
