"""Reads a message: by grammar and classifier, and with a chat model's help where there is one."""

import threading
from dataclasses import replace

from langchain_core.language_models import BaseChatModel

from graph.reading import cues
from graph.reading.dating import with_days
from graph.reading.follow_ups import FollowUps
from graph.reading.grammar import Grammar, Mention
from graph.reading.intents import Classifier
from graph.reading.leave_types import Naming, namings_in, type_named, unknown_type_in
from graph.reading.model import Suggestion, suggestion_for
from graph.reading.others import is_about_another
from graph.reading.reading import Reading, Writer
from graph.reading.reasons import reason_in
from graph.reading.words import Message
from handbook.embedding import LocalEmbeddings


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
        grammar = self._loaded()[0]
        mentions = grammar.mentions(message)
        reading = self._without_days(message, mentions, namings_in(message, writer.leave_types), suggestion)
        if writer.draft and (reply := FollowUps(grammar, writer, writer.draft).read(message, reading)):
            return reply
        if writer.draft:  # what could not be read as a reply must not reach the draft as one
            reading = replace(reading, follow_up=False)
        if suggestion and suggestion.date_places:
            mentions = _pointed_at(suggestion.date_places, mentions)
        return with_days(reading, message, mentions, writer)

    def _without_days(
        self, message: Message, mentions: list[Mention], namings: list[Naming], suggestion: Suggestion | None
    ) -> Reading:
        leave_type = type_named(message, namings)
        day_places = {place for mention in mentions for place in mention.places}
        type_places = {place for naming in namings for place in naming.places}
        unknown = unknown_type_in(message, namings, is_expected=False)
        if unknown and mentions:
            type_places |= set(unknown)
        may_book = not cues.forbids_booking(message)
        if may_book and cues.is_bare(message, day_places | type_places):
            is_complete = bool(type_places and mentions) and not cues.is_correcting(message)
            return _with_unknown_type(
                Reading("book", leave_type, follow_up=not is_complete), message, unknown
            )
        if suggestion and (may_book or suggestion.intent != "book"):
            intent, leave_type = suggestion.intent, leave_type or suggestion.leave_type
        else:
            intent = self._loaded()[1].intent_of(message, mentions, namings, may_book)
        may_be_leave = intent == "book" or (intent == "question" and may_book and namings and mentions)
        if may_be_leave and is_about_another(message, day_places | type_places):
            return Reading("who_is_out")
        reason = (suggestion and suggestion.reason) or reason_in(message, day_places, type_places)
        thanks = intent == "smalltalk" and cues.gives_thanks(message)
        if intent != "book":
            return Reading(intent, leave_type, thanks=thanks)
        return _with_unknown_type(Reading(intent, leave_type, reason=reason), message, unknown)

    def _loaded(self) -> tuple[Grammar, Classifier]:
        with self._lock:
            if self._parts is None:
                grammar = Grammar()
                self._parts = grammar, Classifier(self._embedder, grammar)
            return self._parts


def _with_unknown_type(reading: Reading, message: Message, places: range | None) -> Reading:
    return replace(reading, leave_type=None, unknown_type=message.quote(places)) if places else reading


def _pointed_at(places: range, mentions: list[Mention]) -> list[Mention]:
    """A model may set aside a date that isn't the leave. It can't cut one short or clear a doubt about it."""
    listings = [mention for mention in mentions if mention.rule in ("listing", "period")]
    aside = [listing for listing in listings if not set(listing.places) & set(places)]
    return mentions if aside == listings else [mention for mention in mentions if mention not in aside]
