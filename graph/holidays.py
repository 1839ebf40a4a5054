"""Holidays and working days, where the person who asks works."""

from datetime import timedelta

from graph.replies import Holidays, WorkingDays
from hrms.calendars.days import Days
from hrms.calendars.work_calendar import Holiday
from hrms.leave.account import Account
from hrms.wording import spoken_days

_MOST_NEXT = 8
_HALVES = {"am": " (morning)", "pm": " (afternoon)"}


def next_holidays(account: Account) -> Holidays:
    coming = account.calendar.holidays_between(account.today, account.today + timedelta(days=365))
    return Holidays({day: _name(holiday) for day, holiday in [*coming.items()][:_MOST_NEXT]})


def working_days(account: Account, among: Days) -> WorkingDays:
    found = {day: _name(holiday) for day in among if (holiday := account.calendar.holiday_on(day))}
    return WorkingDays(spoken_days(among), account.calendar.cost(among), found)


def _name(holiday: Holiday) -> str:
    return holiday.name + _HALVES.get(holiday.part, "")
