"""Holidays and working days, where the person who asks works."""

from datetime import timedelta

from graph.replies import Holidays, WorkingDays
from hrms.calendars.days import Days
from hrms.calendars.work_calendar import Holiday
from hrms.leave.account import Account
from hrms.wording import spoken_days

_MOST_NEXT = 8
_HALVES = {"am": " (morning)", "pm": " (afternoon)"}


def holidays(account: Account, among: Days) -> Holidays | WorkingDays:
    calendar, today = account.calendar, account.today
    if not among:
        coming = list(calendar.holidays_between(today, today + timedelta(days=365)).items())
        return Holidays({day: _name(holiday) for day, holiday in coming[:_MOST_NEXT]})
    found = {day: _name(holiday) for day in among if (holiday := calendar.holiday_on(day))}
    return WorkingDays(spoken_days(among), calendar.cost(among), found)


def _name(holiday: Holiday) -> str:
    return holiday.name + _HALVES.get(holiday.part, "")
