"""What the graph can say back. The bot decides how each one looks."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from fractions import Fraction

from graph.helpdesk.answer import Answer
from graph.leave.actions import DraftAction
from graph.views import RequestView
from hrms.leave.balances import Balance
from hrms.leave.requests import Status


@dataclass(frozen=True)
class Drafted:
    """A request was begun; its card says the rest."""

    request_id: str


@dataclass(frozen=True)
class ForDraft:
    """The message was about an open draft, which only `advance` may enter."""

    request_id: str
    action: DraftAction


@dataclass(frozen=True)
class TypeBalance:
    label: str
    available: Fraction
    figures: Balance

    @property
    def covered_later(self) -> Fraction:
        """How much of the leave that is held takes nothing from today's balance."""
        return self.available - (self.figures.balance - self.figures.booked - self.figures.pending)


@dataclass(frozen=True)
class Balances:
    today: date
    types: list[TypeBalance]


@dataclass(frozen=True)
class Requests:
    listed: list[RequestView]
    left_out: int
    to_decide: list[RequestView]  # other people's
    wanted_to_change: bool = False


@dataclass(frozen=True)
class Holidays:
    upcoming: dict[date, str]


@dataclass(frozen=True)
class AskHr:
    """Something for a person: asked for, or beyond the bot."""

    names: list[str]
    about_others: bool


@dataclass(frozen=True)
class Help:
    leave_labels: list[str]


class SmallTalk(Enum):
    THANKED = auto()
    NOTHING_OPEN = auto()  # a yes or a no, with no draft to apply it to


Answered = Balances | Requests | Holidays | AskHr | Help | SmallTalk | Answer
Reply = Drafted | ForDraft | Answered


@dataclass(frozen=True)
class Stale:
    """The button was drawn for a state that has passed."""

    now: Status | None = None  # only for those who may know


@dataclass(frozen=True)
class NotYours:
    pass


@dataclass(frozen=True)
class ApprovalRefused:
    problems: list[str]


Refusal = Stale | NotYours | ApprovalRefused
