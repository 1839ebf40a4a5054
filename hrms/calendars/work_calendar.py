"""One person's working days."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from fractions import Fraction
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import select

from hrms.calendars.days import Days, Half, days_beyond
from hrms.calendars.public import public_holidays
from hrms.calendars.weeks import DAY_OFF, Shift, Unit, time_off
from hrms.people.person import Person
from hrms.policy.schema import Policy
from hrms.record import Sitting
from hrms.tables import company_holidays


class Holiday(NamedTuple):
    name: str
    part: Literal["full", "none"] | Half = "full"  # none: the company works on this public holiday


CompanyHolidays = Mapping[tuple[str, date], Holiday]  # by location and day

_STANDING = select(*company_holidays.c["location", "day", "name", "part"]).where(
    company_holidays.c.voided_in.is_(None)
)


def load_company_holidays(sitting: Sitting) -> CompanyHolidays:
    rows = sitting.db.execute(_STANDING)
    return {(location, day): Holiday(name, part) for location, day, name, part in rows}


def today_for(person: Person, policy: Policy, now: datetime) -> date:
    location = person.terms_on(now.astimezone(ZoneInfo(policy.timezone)).date()).location
    return now.astimezone(policy.zone_at(location)).date()


@dataclass(frozen=True)
class WorkCalendar:
    person: Person
    policy: Policy
    company_holidays: CompanyHolidays
    _shifts: dict[date, Shift] = field(default_factory=dict, init=False, compare=False)

    def holiday_on(self, day: date) -> Holiday | None:
        return self._holiday_at(self.person.terms_on(day).location, day)

    def holidays_between(self, first: date, last: date) -> dict[date, Holiday]:
        """Only days that some calendar of theirs lists are looked at: every message asks for two years."""
        locations = {terms.location for terms in self.person.terms}
        listed = {day for location, day in self.company_holidays if location in locations}
        for location in locations & self.policy.locations.keys():
            if code := self.policy.locations[location].holidays:
                listed.update(*(public_holidays(code, year) for year in range(first.year, last.year + 1)))
        within = sorted(day for day in listed if first <= day <= last)
        return {day: holiday for day in within if (holiday := self.holiday_on(day))}

    def holidays_among(self, days: Days) -> list[str]:
        return sorted({holiday.name for day in days if (holiday := self.holiday_on(day))})

    def shift_on(self, day: date) -> Shift:
        if (shift := self._shifts.get(day)) is None:
            terms = self.person.terms_on(day)
            shift = terms.week.shifts[day.weekday()]
            if shift.minutes and (holiday := self._holiday_at(terms.location, day)):
                shift = shift.without(holiday.part) if holiday.part in ("am", "pm") else DAY_OFF
            self._shifts[day] = shift
        return shift

    def is_worked(self, day: date) -> bool:
        return self.shift_on(day).minutes > 0

    def worked(self, days: Days) -> Days:
        return {day: part for day, part in sorted(days.items()) if time_off(self.shift_on(day), part).days}

    def trimmed(self, days: Days) -> Days:
        """Without days off at either end. Those in between stay: a later fact may make them working days."""
        if not (worked := self.worked(days)):
            return {}
        first, last = min(worked), max(worked)
        return {day: part for day, part in sorted(days.items()) if first <= day <= last}

    def less(self, days: Days, gone: Days) -> Days:
        """What is left of `days`. Minutes come off a whole or half day by that day's own length."""
        in_minutes: Days = {
            day: int(self.cost({day: part}, "hours") * 60)
            for day, part in days.items()
            if isinstance(gone.get(day), int) and isinstance(part, str)
        }
        return days_beyond(days | in_minutes, gone)

    def cost(self, days: Days, unit: Unit = "days") -> Fraction:
        times = (time_off(self.shift_on(day), part) for day, part in days.items())
        return sum((time.counted_in(unit) for time in times), Fraction(0))

    def _holiday_at(self, location: str, day: date) -> Holiday | None:
        if own := self.company_holidays.get((location, day)):
            return None if own.part == "none" else own
        place = self.policy.locations[location]
        name = public_holidays(place.holidays, day.year).get(day) if place.holidays else None
        return Holiday(name) if name and not place.works_on(name) else None
