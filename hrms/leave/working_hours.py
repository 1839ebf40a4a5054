"""When someone is at work: 9:00 to 17:00 where they are, less days off, holidays and approved leave."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from itertools import accumulate

from hrms.calendars.days import ONE_DAY, Half, dates_between
from hrms.calendars.work_calendar import WorkCalendar, load_company_holidays, today_for
from hrms.leave.absences import Portion, away
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Sitting

_HOURS: dict[Half, tuple[time, time]] = {"am": (time(9), time(13)), "pm": (time(13), time(17))}
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Schedule:
    calendar: WorkCalendar
    leave: Mapping[date, Portion]

    def is_at_work(self, now: datetime) -> bool:
        return any(start <= now < end for start, end in self.hours_on(self.day_of(now)))

    def has_worked(self, days: Fraction | int, since: datetime, now: datetime) -> bool:
        """One working day after 15:00 on a Friday is 15:00 on the Monday, whatever the clocks do."""
        return any(worked >= days for worked in accumulate(self._shares(since, now)))

    def hours_on(self, day: date) -> list[tuple[datetime, datetime]]:
        """The start and end of each half that they work. A few hours of leave have no stated time."""
        person, gone = self.calendar.person, self.leave.get(day)
        halves = [half for half in sorted(self.calendar.shift_on(day).halves) if gone not in ("full", half)]
        zone = self.calendar.policy.zone_at(person.terms_on(day).location)

        def at(hour: time) -> datetime:
            return datetime.combine(day, hour, zone).astimezone(UTC)

        return [(at(_HOURS[half][0]), at(_HOURS[half][1])) for half in halves if person.is_employed_on(day)]

    def day_of(self, instant: datetime) -> date:
        return today_for(self.calendar.person, self.calendar.policy, instant)

    def _shares(self, since: datetime, now: datetime) -> Iterator[Fraction]:
        """Of each working day. For someone who works mornings only, a morning is a whole one."""
        for day in dates_between(self.day_of(since), self.day_of(now)):
            halves = len(self.calendar.shift_on(day).halves)
            for start, end in self.hours_on(day):
                inside = max(min(end, now) - max(start, since), timedelta(0))
                yield Fraction(inside // _SECOND, (end - start) // _SECOND * halves)


def schedules(
    sitting: Sitting, people: Sequence[Person], since: datetime | None = None
) -> dict[int, Schedule]:
    """By id. They know of leave from `since` until now."""
    policy, holidays = policy_history(sitting).current, load_company_holidays(sitting)
    first, last = (since or sitting.now).astimezone(UTC).date(), sitting.now.astimezone(UTC).date()
    leave = {one.person_id: one.days for one in away(sitting, people, first - ONE_DAY, last + ONE_DAY)}
    return {one.id: Schedule(WorkCalendar(one, policy, holidays), leave.get(one.id, {})) for one in people}


def is_at_work(sitting: Sitting, person: Person) -> bool:
    return schedules(sitting, [person])[person.id].is_at_work(sitting.now)
