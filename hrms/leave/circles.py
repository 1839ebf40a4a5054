"""Whom a question or a post is about: a manager's team, a group, a location or everyone."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, func, or_, select

from hrms.leave.absences import perhaps_away
from hrms.people.directory import everyone
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.tables import employments, people, terms

_MOST_LOADED = 2000


@dataclass(frozen=True)
class Circle:
    """Those who match all that is given. A manager is in their own team."""

    manager: Person | None = None
    group: str | None = None
    location: str | None = None

    @property
    def title(self) -> str:
        """To follow "in"."""
        team = f"{self.manager.name}'s team" if self.manager else None
        place = self.location and _as_a_name(self.location)
        return ", ".join(filter(None, [team, self.group, place])) or "the company"

    def members(self, sitting: Sitting, today: date) -> list[Person]:
        return [one for one in everyone(sitting, among=self._ever_in(sitting)) if self._holds(one, today)]

    def with_leave(self, sitting: Sitting, today: date, first: date, last: date) -> list[Person] | None:
        """The members who may be away then. None if they are too many to load while someone waits."""
        ids = self._ever_in(sitting).where(terms.c.person_id.in_(perhaps_away(first, last)))
        if len(sitting.db.execute(ids.distinct().limit(_MOST_LOADED + 1)).all()) > _MOST_LOADED:
            return None
        return [one for one in everyone(sitting, among=ids) if self._holds(one, today)]

    def _ever_in(self, sitting: Sitting) -> Select[Any]:
        ids = select(terms.c.person_id)
        if self.manager:
            ids = ids.where(or_(terms.c.manager_id == self.manager.id, terms.c.person_id == self.manager.id))
        if self.location:
            ids = ids.where(terms.c.location == self.location)
        if self.group:
            spellings = [name for name in group_names(sitting) if name.casefold() == self.group.casefold()]
            ids = ids.where(terms.c.group_name.in_(spellings))
        return ids

    def _holds(self, person: Person, today: date) -> bool:
        theirs = person.terms_on(today)
        return (
            person.is_employed_on(today)
            and (not self.manager or self.manager.id in (theirs.manager_id, person.id))
            and (not self.group or self.group.casefold() == (theirs.group or "").casefold())
            and self.location in (None, theirs.location)
        )


def group_names(sitting: Sitting) -> list[str]:
    named = select(terms.c.group_name).where(terms.c.voided_in.is_(None), terms.c.group_name.is_not(None))
    return sorted(sitting.db.scalars(named.distinct()))


def current_names(sitting: Sitting, today: date) -> dict[int, str]:
    """By id. It is many times quicker than loading the people."""
    query = (
        select(people.c.id, people.c.name)
        .join(employments, employments.c.person_id == people.c.id)
        .where(employments.c.voided_in.is_(None), employments.c.first_day <= today)
        .where(func.coalesce(employments.c.last_day, today) >= today)
    )
    return {row.id: row.name for row in sitting.db.execute(query)}


def _as_a_name(location: str) -> str:
    """From a key such as new_york or uk."""
    if not location.islower():
        return location
    return location.upper() if len(location) <= 2 else location.replace("_", " ").title()


def operator_ids(sitting: Sitting, today: date) -> list[int]:
    operators = everyone(sitting, among=select(people.c.id).where(people.c.role.in_(["hr", "admin"])))
    return [person.id for person in operators if person.is_employed_on(today)]
