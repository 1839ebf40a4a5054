"""A person, with their periods of employment and their dated terms."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

Role = Literal["hr", "admin"]


@dataclass(frozen=True, order=True)
class Employment:
    first_day: date
    last_day: date  # date.max until it ends


@dataclass(frozen=True)
class Terms:
    effective_from: date  # date.min: from the beginning
    location: str
    group: str | None
    manager_id: int | None
    minutes: tuple[int, ...]  # worked on each weekday, Monday first

    @cached_property
    def weekdays(self) -> frozenset[int]:
        return frozenset(weekday for weekday, minutes in enumerate(self.minutes) if minutes)


@dataclass(frozen=True)
class Person:
    id: int
    email: str
    employee_id: str | None
    name: str
    role: Role | None
    employments: tuple[Employment, ...]  # in date order, at least one
    terms: tuple[Terms, ...]  # in date order, at least one

    def terms_on(self, day: date) -> Terms:
        return next((terms for terms in reversed(self.terms) if terms.effective_from <= day), self.terms[0])

    def is_employed_on(self, day: date) -> bool:
        return any(period.first_day <= day <= period.last_day for period in self.employments)

    def has_left_by(self, day: date) -> bool:
        return self.employments[-1].last_day < day

    @property
    def may_operate(self) -> bool:
        """Reindexing and the like. It gives no sight of anyone's data."""
        return self.role in ("hr", "admin")
