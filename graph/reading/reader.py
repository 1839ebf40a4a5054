"""Reads a message: by grammar and classifier, and with a chat model's help where there is one."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.language_models import BaseChatModel

from graph.reading import cues
from graph.reading.days import days_named
from graph.reading.doubt import Doubt
from graph.reading.grammar import Grammar, Mention
from graph.reading.intents import Classifier
from graph.reading.leave_types import Naming, is_sick_leave, namings_in, type_named
from graph.reading.listings import Setting
from graph.reading.model import Suggestion, suggestion_for
from graph.reading.reading import Intent, Reading, Writer
from graph.reading.reasons import reason_in
from graph.reading.words import Message
from handbook.embedding import LocalEmbeddings

# For any other intent a month or a number is just part of the question.
_NEEDS_DAYS: tuple[Intent, ...] = ("book", "cancel", "change", "who_is_out")


class Reader:
    """Loads on first use. Thread-safe."""

    def __init__(self, embedder: LocalEmbeddings, model: BaseChatModel | None) -> None:
        self._embedder = embedder
        self._model = model
        self._lock = threading.Lock()
        self._parts: tuple[Grammar, Classifier] | None = None

    def warm_up(self) -> None:
        self._loaded()

    def read(self, text: str, writer: Writer) -> Reading:
        message = Message(text)
        if not any(map(str.isalnum, message.text)):
            return Reading("smalltalk")
        suggestion = suggestion_for(message, writer.leave_types, self._model) if self._model else None
        if answer := cues.answer_in(message):
            return Reading("smalltalk", answer=answer)
        mentions = self._loaded()[0].mentions(message)
        reading = self._without_days(message, mentions, namings_in(message, writer.leave_types), suggestion)
        if suggestion and suggestion.date_places:
            mentions = _pointed_at(suggestion.date_places, mentions)
        return _with_days(reading, message, mentions, writer)

    def _without_days(
        self, message: Message, mentions: list[Mention], namings: list[Naming], suggestion: Suggestion | None
    ) -> Reading:
        leave_type = type_named(message, namings)
        day_places = {place for mention in mentions for place in mention.places}
        type_places = {place for naming in namings for place in naming.places}
        if cues.is_bare(message, day_places | type_places):
            is_complete = bool(namings and mentions) and not cues.is_correcting(message)
            return Reading("book", leave_type, follow_up=not is_complete)
        may_book = not cues.forbids_booking(message)
        if suggestion and (may_book or suggestion.intent != "book"):
            intent, leave_type = suggestion.intent, leave_type or suggestion.leave_type
        else:
            intent = self._loaded()[1].intent_of(message, mentions, namings, may_book)
        reason = (suggestion and suggestion.reason) or reason_in(message, day_places, type_places)
        thanks = intent == "smalltalk" and cues.gives_thanks(message)
        return Reading(intent, leave_type, reason=reason if intent == "book" else None, thanks=thanks)

    def _loaded(self) -> tuple[Grammar, Classifier]:
        with self._lock:
            if self._parts is None:
                grammar = Grammar()
                self._parts = grammar, Classifier(self._embedder, grammar)
            return self._parts


def _pointed_at(places: range, mentions: list[Mention]) -> list[Mention]:
    """A model may set aside a date that isn't the leave. It can't cut one short or clear a doubt about it."""
    listings = [mention for mention in mentions if mention.rule in ("listing", "period")]
    aside = [listing for listing in listings if not set(listing.places) & set(places)]
    return mentions if aside == listings else [mention for mention in mentions if mention not in aside]


def _with_days(reading: Reading, message: Message, mentions: Sequence[Mention], writer: Writer) -> Reading:
    leave_type = reading.leave_type or (writer.draft_type if reading.follow_up else None)
    outlook = cues.outlook_of(message, is_sick_leave(leave_type, writer.leave_types))
    try:
        return replace(reading, days=days_named(mentions, Setting(message, writer, outlook)))
    except Doubt as doubt:
        return replace(reading, doubt=str(doubt)) if reading.intent in _NEEDS_DAYS else reading
