"""Chasing a ticket that has waited too long for HR: once for each wait, and in working hours."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property
from itertools import islice

from hrms.calendars.days import dates_between
from hrms.calendars.work_calendar import CompanyHolidays, WorkCalendar, load_company_holidays, today_for
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tickets.readers import Desk, claimant
from hrms.tickets.tables import tickets
from hrms.tickets.ticket import Ticket, amend, issue_receipt, load_tickets, locked, select_tickets

_OPENS, _CLOSES = time(9), time(17)
_MOST_AT_A_TIME = 200  # keeps the write short; the next sweep takes the rest


@dataclass(frozen=True)
class Rota:
    """When those at the desk are working, each by their own week, holidays and zone."""

    desk: Desk

    def at_work(self, people: list[Person]) -> list[Person]:
        return [person for person in people if person.id in self._working]

    def is_overdue(self, ticket: Ticket) -> bool:
        """By the days of whoever has claimed it or, failing them, of any reader."""
        if ticket.waiting_since is None or ticket.is_chased:
            return False
        readers = self.desk.readers(ticket)
        holder = claimant(ticket, readers)
        return any(
            self._has_had_time(one, ticket.waiting_since)
            for one in self.at_work([holder] if holder else readers)
        )

    @cached_property
    def _holidays(self) -> CompanyHolidays:
        return load_company_holidays(self.desk.sitting)

    @cached_property
    def _working(self) -> dict[int, WorkCalendar]:
        """The calendars of those who are at work now."""
        in_hours = (
            (person, now)
            for person in self.desk.team + self.desk.fallback
            if _OPENS <= (now := self._local(person, self.desk.sitting.now)).time() < _CLOSES
        )
        calendars = (
            (WorkCalendar(person, self.desk.policy, self._holidays), now) for person, now in in_hours
        )
        return {calendar.person.id: calendar for calendar, now in calendars if calendar.is_worked(now.date())}

    def _has_had_time(self, person: Person, since: datetime) -> bool:
        """A wait that begins out of hours is counted from the start of their next working day."""
        began, now = self._local(person, since), self._local(person, self.desk.sitting.now)
        first = began.date() + timedelta(began.time() >= _CLOSES)
        calendar, allowed = self._working[person.id], self.desk.policy.tickets.chase_after_working_days
        due_on = next(
            islice(filter(calendar.is_worked, dates_between(first, now.date())), allowed, None), None
        )
        began_at_work = first == began.date() and calendar.is_worked(first)
        return due_on is not None and (due_on, began.time() if began_at_work else _OPENS) <= (
            now.date(),
            now.time(),
        )

    def _local(self, person: Person, moment: datetime) -> datetime:
        policy = self.desk.policy
        return moment.astimezone(policy.zone_at(person.terms_on(today_for(person, policy, moment)).location))


def chase_overdue(sitting: Sitting) -> None:
    rota = Rota(desk := Desk(sitting))
    if not (days := desk.policy.tickets.chase_after_working_days):
        return
    if not rota.at_work(desk.team + desk.fallback):
        return
    latest = sitting.now - timedelta(days, hours=-1)  # a change of the clocks shortens a day
    old_enough = select_tickets(tickets.c.is_chased == False, tickets.c.waiting_since <= latest)  # noqa: E712
    overdue = islice(filter(rota.is_overdue, load_tickets(sitting, old_enough)), _MOST_AT_A_TIME)
    for seen in sorted(overdue, key=lambda ticket: ticket.person_id):  # every process locks in one order
        if rota.is_overdue(ticket := locked(sitting, seen)):
            amend(sitting, ticket, is_chased=True)
            issue_receipt(sitting, ticket, "chased")
