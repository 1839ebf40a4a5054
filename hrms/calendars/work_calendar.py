"""One person's working days."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

from sqlalchemy import select

from hrms.calendars.days import Days, dates_between, share_of_day
from hrms.calendars.public import public_holidays
from hrms.people.person import Person
from hrms.policy.schema import Policy
from hrms.record import Sitting
from hrms.tables import company_holidays

CompanyHolidays = Mapping[tuple[str, date], str]  # location and day, to name

_STANDING = select(*company_holidays.c["location", "day", "name"]).where(
    company_holidays.c.voided_in.is_(None)
)


def load_company_holidays(sitting: Sitting) -> CompanyHolidays:
    return {(location, day): name for location, day, name in sitting.db.execute(_STANDING)}


def today_for(person: Person, policy: Policy, now: datetime) -> date:
    location = person.terms_on(now.astimezone(ZoneInfo(policy.timezone)).date()).location
    return now.astimezone(policy.zone_at(location)).date()


@dataclass(frozen=True)
class WorkCalendar:
    person: Person
    policy: Policy
    company_holidays: CompanyHolidays

    def holiday_on(self, day: date) -> str | None:
        location = self.person.terms_on(day).location
        code = self.policy.locations[location].holidays
        public = public_holidays(code, day.year) if code else {}
        return self.company_holidays.get((location, day)) or public.get(day)

    def holidays_between(self, first: date, last: date) -> dict[date, str]:
        return {day: name for day in dates_between(first, last) if (name := self.holiday_on(day))}

    def is_worked(self, day: date) -> bool:
        return day.weekday() in self.person.terms_on(day).weekdays and not self.holiday_on(day)

    def worked(self, days: Days) -> Days:
        return {day: part for day, part in sorted(days.items()) if self.is_worked(day)}

    def cost(self, days: Days) -> Fraction:
        return sum(map(share_of_day, self.worked(days).values()), Fraction(0))
