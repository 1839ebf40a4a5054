"""Puts a day that a reply leaves incomplete, such as "the 17th" or "Thursday", beside the draft's days."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from graph.reading.doubt import Doubt, unclear
from graph.reading.placing import PLANNED, WEEK, Outlook, monday_of, place, place_after
from graph.reading.points import LONGEST_UNMARKED_TURN_OF_MONTH, Point
from graph.reading.reading import Edit
from hrms.calendars.days import ONE_DAY, dates_between

_MONTH = timedelta(days=31)
_OVER_A_WEEKEND = timedelta(days=3)


@dataclass(frozen=True)
class Anchor:
    days: frozenset[date]  # empty when the days last named could not be read
    edit: Edit | None  # None for a request of its own
    today: date
    outlook: Outlook

    def place(self, point: Point) -> date:
        if self.edit is None:
            return self._apart(point)
        if point.day and not point.month and not self.days:
            raise Doubt(f"I can't tell which month “{point.words}” is in.")
        if self.days and (point.is_only_a_weekday or (point.day and not point.month and not point.year)):
            return self._only_fit(point)
        if self.days and point.month and not point.year and (near := self._fits(point, self._around())):
            return place_after(point, near[0], self.today, self.outlook)
        day = place(point, self.today, self.outlook)
        if self.days and point.shift == 1 and not point.day and day + WEEK < min(self.days):
            raise point.either(day, self._fits(point, self._beyond(point))[0])
        return day

    def _apart(self, point: Point) -> date:
        """Under a December draft, "I need the 17th off" may well still be about December."""
        day = place(point, self.today, self.outlook)
        if point.day and not point.month and point.weekday is None and self.outlook in PLANNED:
            for other in self._nearby(point):
                if other > day:
                    raise point.either(day, other)
        return day

    def _only_fit(self, point: Point) -> date:
        match self._candidates(point):
            case [day]:
                return place_after(point, day, self.today, self.outlook)  # which checks its weekday
            case [one, other]:
                raise point.either(one, other)
            case [] if self.edit == "replace":
                return place(point, self.today, self.outlook)
        raise unclear(point.words)

    def _candidates(self, point: Point) -> list[date]:
        last = max(self.days)
        following = self._fits(point, self._beyond(point))
        match self.edit:
            case "remove":
                return self._fits(point, sorted(self.days))
            case "extend":
                return following
            case "end":
                return self._fits(point, sorted(self.days)) + following
            case "add" if following and following[0] - last <= _OVER_A_WEEKEND:
                return following
            case "move":
                return self._moved_to(point, following)
        return self._nearby(point)

    def _moved_to(self, point: Point, following: list[date]) -> list[date]:
        """Leave is put off over a weekend or a month's end, and otherwise stays in its week or month."""
        reach = WEEK if point.day else _OVER_A_WEEKEND
        if following and following[0] - max(self.days) <= reach:
            return following[:1]
        nearby = self._nearby(point)
        is_close = point.day and any(self._distance(day) <= reach for day in nearby)
        return nearby if is_close else nearby[-1:]

    def _nearby(self, point: Point) -> list[date]:
        """In the draft's own weeks or months, and wherever else is nearer."""
        period = monday_of if point.is_only_a_weekday else _first_of_month
        periods = set(map(period, self.days))
        fits = self._fits(point, self._around())
        nearest = min(map(self._distance, fits), default=None)
        found = [day for day in fits if period(day) in periods or self._distance(day) == nearest]
        is_planned = min(self.days) > self.today or (min(self.days) == self.today and self.outlook in PLANNED)
        return [day for day in found if day >= self.today or not is_planned]

    def _distance(self, day: date) -> timedelta:
        return min(abs(day - own) for own in self.days)

    def _around(self) -> list[date]:
        return list(dates_between(min(self.days) - _MONTH, max(self.days) + _MONTH))

    def _beyond(self, point: Point) -> list[date]:
        """The days after the draft that can be named without their week or month."""
        last = max(self.days)
        to_month_end = monthrange(last.year, last.month)[1] - last.day
        reach = timedelta(days=max(to_month_end, LONGEST_UNMARKED_TURN_OF_MONTH)) if point.day else WEEK
        return list(dates_between(last + ONE_DAY, last + reach))

    @staticmethod
    def _fits(point: Point, days: list[date]) -> list[date]:
        if point.day is None:
            return [day for day in days if day.weekday() == point.weekday]
        return [day for day in days if day.day == point.day and point.month in (None, day.month)]


def _first_of_month(day: date) -> date:
    return day.replace(day=1)
