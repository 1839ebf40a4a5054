"""What a message was understood to say, and what the reader needs to know to understand it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from hrms.calendars.days import Days

MOST_CHARACTERS = 2000  # of a message; reading time grows with length

Intent = Literal[
    "book",
    "cancel",
    "change",
    "balance",
    "status",
    "who_is_out",
    "holidays",
    "payslip",
    "question",
    "human",
    "smalltalk",
]


@dataclass(frozen=True)
class Writer:
    """The circumstances of the person who wrote the message."""

    today: date
    date_order: Literal["DMY", "MDY"]
    leave_types: Mapping[str, Sequence[str]]  # each type's key in the policy, and its other names
    work_weekdays: frozenset[int] = frozenset(range(5))  # Monday is 0
    draft_type: str | None = None  # of the request that they have under way


@dataclass(frozen=True)
class Reading:
    intent: Intent
    leave_type: str | None = None
    days: Days = field(default_factory=dict)  # calendar days: weekends and holidays are still in
    doubt: str | None = None  # why the dates named can't be taken, as a sentence; `days` is then empty
    reason: str | None = None  # the writer's own words
    follow_up: bool = False  # it makes sense only as an addition to a request under way
    answer: Literal["yes", "no"] | None = None  # the whole message is "yes, go ahead" or "never mind"
    thanks: bool = False
