"""Gives a reading the days that its intent needs."""

from collections.abc import Sequence
from dataclasses import replace

from graph.reading.anchoring import Anchor
from graph.reading.days import days_named
from graph.reading.doubt import Doubt
from graph.reading.edits import answerable_gap
from graph.reading.grammar import Mention
from graph.reading.leave_types import is_sick_leave
from graph.reading.listings import Setting
from graph.reading.outlook import outlook_of
from graph.reading.reading import Intent, Reading, Writer
from graph.reading.words import Message

# For any other intent a month or a number is just part of the question.
_NEEDS_DAYS: tuple[Intent, ...] = ("book", "cancel", "change", "who_is_out")


def with_days(reading: Reading, message: Message, mentions: Sequence[Mention], writer: Writer) -> Reading:
    outlook = outlook_of(message, is_sick_leave(reading.leave_type, writer))
    draft_days = frozenset(writer.draft.days if writer.draft else ())
    anchor = Anchor(draft_days, None, writer.today, outlook) if draft_days else None
    try:
        return replace(reading, days=days_named(mentions, Setting(message, writer, outlook, anchor)))
    except Doubt as doubt:
        if reading.intent not in _NEEDS_DAYS:
            return reading
        return replace(reading, doubt=str(doubt), gap=answerable_gap(doubt, mentions))
