"""Puts a written day on the calendar: from today, or from the day that was named before it."""

from calendar import monthrange
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from graph.reading.doubt import Doubt, Fork, date_name, month_name, weekday_name
from graph.reading.points import (
    LONGEST_UNMARKED_TURN_OF_MONTH,
    LONGEST_UNMARKED_TURN_OF_YEAR,
    Point,
    month_after,
)

# "plain" has no tense and "ahead" is in the future one. For sick leave these are "behind", which is the past
# where that is nearer, and "soon". "either" has wording that points both ways.
Outlook = Literal["ahead", "plain", "soon", "either", "behind", "past"]
PLANNED: tuple[Outlook, ...] = ("ahead", "plain")
FORWARD: tuple[Outlook, ...] = (*PLANNED, "soon")

WEEK = timedelta(days=7)
_LONGEST_MONTH = 31

# How long ago a date without a year can be before it is taken for next year's.
MEMORY: dict[Outlook, timedelta] = {
    "ahead": timedelta(days=31),
    "plain": timedelta(days=31),
    "soon": timedelta(days=31),
    "either": timedelta(days=183),
    "behind": timedelta(days=183),
    "past": timedelta(days=300),
}


def place(point: Point, today: date, outlook: Outlook) -> date:
    if point.day is None:
        return _weekday(point, today, outlook)
    if point.month is None:
        return _checked(point, _day_of_month(point, point.day, today, outlook), today)
    earliest = today if point.shift == 1 or point.is_coming else today - MEMORY[outlook]
    if point.shift == -1:
        earliest = today - timedelta(days=365)
    year = point.year or earliest.year + ((point.month, point.day) < (earliest.month, earliest.day))
    day = _date(point, year, point.month)
    if outlook == "ahead" and not point.year and point.weekday is None and day < today - WEEK:
        raise point.either(day, _date(point, year + 1, point.month))
    return _checked(point, day, today)


def place_after(point: Point, previous: date, today: date, outlook: Outlook) -> date:
    """What isn't written carries on from `previous`. A slip can still give an earlier day."""
    if point.is_only_a_weekday:
        return _on_or_after(previous, point.weekday or 0)
    if point.day is None or point.week is not None or (point.year and point.month):
        return place(point, today, outlook)
    if point.month is None:
        days_left = monthrange(previous.year, previous.month)[1] - previous.day
        turns = point.day < previous.day and days_left + point.day <= LONGEST_UNMARKED_TURN_OF_MONTH
        return _checked(point, _date(point, *month_after(previous.year, previous.month, turns)), today)
    turns = previous.month - point.month >= LONGEST_UNMARKED_TURN_OF_YEAR
    return _checked(point, _date(point, previous.year + turns, point.month), today)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _weekday(point: Point, today: date, outlook: Outlook) -> date:
    coming = _on_or_after(today, point.weekday or 0)
    is_this_week = monday_of(coming) == monday_of(today)
    if point.week is not None:
        return monday_of(today) + timedelta(weeks=point.week, days=point.weekday or 0)
    if point.shift == -1:
        return coming - WEEK
    if point.shift == 2:
        return _weekday(replace(point, shift=None, is_coming=True), today, outlook) + WEEK
    if point.shift == 1 or point.is_coming:
        if point.shift == 1 and is_this_week and coming != today:
            raise point.either(coming, coming + WEEK)
        return coming + WEEK if coming == today else coming
    if point.shift == 0 and is_this_week:
        return coming
    if coming == today:
        if outlook in PLANNED:
            raise point.either(today, today + WEEK)
        if outlook == "past":
            raise point.either(today - WEEK, today)
        return today
    return _choose(point, coming - WEEK, coming, today, outlook)


def _day_of_month(point: Point, day: int, today: date, outlook: Outlook) -> date:
    if point.year:
        raise Doubt(f"“{point.words}” doesn't say which month.")
    coming = _date(point, *month_after(today.year, today.month, day < today.day))
    if outlook == "plain" and day < today.day and today.replace(day=day).weekday() == point.weekday:
        return coming if coming.weekday() == point.weekday else today.replace(day=day)
    if outlook in FORWARD:
        return coming
    passed = _date(point, *month_after(today.year, today.month, -(day > today.day)))
    return _choose(point, passed, coming, today, outlook)


def _choose(point: Point, passed: date, coming: date, today: date, outlook: Outlook) -> date:
    if outlook in FORWARD:
        return coming
    if outlook == "either" and passed != coming and point.weekday in (None, coming.weekday()):
        raise point.either(passed, coming)
    if outlook == "past" or today - passed <= coming - today or monday_of(passed) == monday_of(today):
        return passed
    if coming.weekday() == point.weekday != passed.weekday():
        return coming
    raise point.either(passed, coming)


def _on_or_after(day: date, weekday: int) -> date:
    return day + timedelta(days=(weekday - day.weekday()) % 7)


def _date(point: Point, year: int, month: int) -> date:
    day, length = point.day or 0, monthrange(year, month)[1]
    if 1 <= day <= length:
        return date(year, month, day)
    last = date(year, month, length)
    neighbours = [last, last + timedelta(days=1)] if length < day <= _LONGEST_MONTH else []
    raise Fork(f"There is no {day} {month_name(month)} in {year}.", point.at, neighbours, is_a_slip=True)


def _checked(point: Point, day: date, today: date) -> date:
    if point.weekday is None or point.weekday == day.weekday():
        return day
    nearest = _on_or_after(day - timedelta(days=3), point.weekday)
    text = f"{date_name(day)} is a {weekday_name(day.weekday())}, not a {weekday_name(point.weekday)}."
    meant = [day, nearest + WEEK if nearest < today <= day else nearest]
    raise Fork(text, point.at, sorted(meant), is_a_slip=True)
