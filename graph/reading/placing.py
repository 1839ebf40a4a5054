"""Puts a written day on the calendar: from today, or from the day that was named before it."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Literal

from graph.reading.doubt import Doubt, date_name, either, month_name, weekday_name
from graph.reading.points import (
    LONGEST_UNMARKED_TURN_OF_MONTH,
    LONGEST_UNMARKED_TURN_OF_YEAR,
    Point,
    month_after,
)

# "behind" is sick leave with no tense: the past where that is nearer, and otherwise a question.
# "soon" is sick leave in the future tense. "either" has wording that points both ways.
Outlook = Literal["ahead", "soon", "either", "behind", "past"]
FORWARD: tuple[Outlook, ...] = ("ahead", "soon")

WEEK = timedelta(days=7)

# How long ago a date without a year can be before it is taken for next year's.
_MEMORY: dict[Outlook, timedelta] = {
    "ahead": timedelta(days=31),
    "soon": timedelta(days=31),
    "either": timedelta(days=183),
    "behind": timedelta(days=183),
    "past": timedelta(days=300),
}


def place(point: Point, today: date, outlook: Outlook) -> date:
    if point.day is None:
        return _weekday(point, today, outlook)
    if point.month is None:
        return _checked(point, _day_of_month(point, point.day, today, outlook))
    earliest = today - _MEMORY[outlook]
    year = point.year or earliest.year + ((point.month, point.day) < (earliest.month, earliest.day))
    return _checked(point, _date(year, point.month, point.day))


def place_after(point: Point, previous: date, today: date, outlook: Outlook) -> date:
    """What isn't written carries on from `previous`. A slip can still give an earlier day."""
    if point.is_only_a_weekday:
        return _on_or_after(previous, point.weekday or 0)
    if point.day is None or (point.year and point.month):
        return place(point, today, outlook)
    if point.month is None:
        days_left = monthrange(previous.year, previous.month)[1] - previous.day
        turns = point.day < previous.day and days_left + point.day <= LONGEST_UNMARKED_TURN_OF_MONTH
        return _checked(point, _date(*month_after(previous.year, previous.month, turns), point.day))
    turns = previous.month - point.month >= LONGEST_UNMARKED_TURN_OF_YEAR
    return _checked(point, _date(previous.year + turns, point.month, point.day))


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _weekday(point: Point, today: date, outlook: Outlook) -> date:
    coming = _on_or_after(today, point.weekday or 0)
    is_this_week = monday_of(coming) == monday_of(today)
    if point.shift == -1:
        return coming - WEEK
    if point.shift == 1 or point.is_coming:
        if point.shift == 1 and is_this_week and coming != today:
            raise either(point.words, coming, coming + WEEK)
        return coming + WEEK if coming == today else coming
    if point.shift == 0 and is_this_week:
        return coming
    if coming == today:
        if outlook == "ahead":
            raise either(point.words, today, today + WEEK)
        if outlook == "past":
            raise either(point.words, today - WEEK, today)
        return today
    return _choose(point, coming - WEEK, coming, today, outlook)


def _day_of_month(point: Point, day: int, today: date, outlook: Outlook) -> date:
    if point.year:
        raise Doubt(f"“{point.words}” doesn't say which month.")
    coming = month_after(today.year, today.month, day < today.day)
    passed = month_after(today.year, today.month, -(day > today.day))
    if outlook in FORWARD:
        return _date(*coming, day)
    return _choose(point, _date(*passed, day), _date(*coming, day), today, outlook)


def _choose(point: Point, passed: date, coming: date, today: date, outlook: Outlook) -> date:
    if outlook in FORWARD:
        return coming
    if outlook == "either" and passed != coming and point.weekday in (None, coming.weekday()):
        raise either(point.words, passed, coming)
    if outlook == "past" or today - passed <= coming - today or monday_of(passed) == monday_of(today):
        return passed
    if coming.weekday() == point.weekday != passed.weekday():
        return coming
    raise either(point.words, passed, coming)


def _on_or_after(day: date, weekday: int) -> date:
    return day + timedelta(days=(weekday - day.weekday()) % 7)


def _date(year: int, month: int, day: int) -> date:
    if not 1 <= day <= monthrange(year, month)[1]:
        raise Doubt(f"There is no {day} {month_name(month)} in {year}.")
    return date(year, month, day)


def _checked(point: Point, day: date) -> date:
    if point.weekday is not None and point.weekday != day.weekday():
        raise Doubt(
            f"{date_name(day)} is a {weekday_name(day.weekday())}, not a {weekday_name(point.weekday)}."
        )
    return day
