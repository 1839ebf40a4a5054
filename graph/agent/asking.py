"""What a tool is handed. Who is asking comes from here, and is never an argument."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graph.reading.reader import Reader
from graph.reading.reading import Intent, Reading, Writer
from graph.writers import writer_for
from hrms.calendars.days import Days
from hrms.leave.account import Account


class Hint(Exception):
    """A call that can't be run. Its message is worded for the model."""


class Ask(NamedTuple):
    """A message, or one of several things that it asks."""

    text: str
    reading: Reading


@dataclass(frozen=True)
class Asking:
    id: str  # the same whenever this message is worked on again
    account: Account
    text: str
    reader: Reader
    asks: list[Ask] = field(default_factory=list)
    mentioned: tuple[int | None, ...] = ()
    may_act: bool = True

    @property
    def writer(self) -> Writer:
        return writer_for(self.account)

    @property
    def is_beside_a_request(self) -> bool:
        return not self.may_act or any(ask.reading.intent == "book" for ask in self.asks)

    @property
    def may_book(self) -> bool:
        is_plain = any(ask.reading.intent == "book" for ask in self.asks)
        return is_plain or self.reader.may_book(self.text, self.writer)

    def words_for(self, intent: Intent) -> str:
        """The part of the message that asks for that, so that it takes no months from another part."""
        return " ".join(ask.text for ask in self.asks if ask.reading.intent == intent) or self.text

    def days(self, phrase: str | None, intent: Intent, leave_type: str | None = None) -> Days:
        """A model points at words, and code works out the days."""
        if not phrase:
            return {}
        reading = self.dated(phrase, intent, leave_type)
        if not reading.days:
            raise Hint(reading.doubt or "Those words name no days. Copy the employee's own, or give null.")
        return reading.days

    def dated(self, phrase: str, intent: Intent, leave_type: str | None = None) -> Reading:
        already_read = (
            ask.reading for ask in self.asks if (ask.text, ask.reading.intent) == (phrase, intent)
        )
        return next(already_read, None) or self.reader.dated(phrase, self.writer, Reading(intent, leave_type))

    def known_type(self, leave_type: str | None) -> str | None:
        if leave_type and leave_type not in self.account.policy.leave_types:
            raise Hint(
                f"There is no such leave type. Use null or one of: {', '.join(self.account.offered_types)}."
            )
        return leave_type or None

    def has_said(self, words: str) -> bool:
        return " ".join(words.casefold().split()) in " ".join(self.text.casefold().split())
