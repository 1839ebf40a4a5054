"""Scores the reader on labelled messages."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import BaseModel

from graph.reading.choosing import WRITES
from graph.reading.reader import Attempt, Reader
from graph.reading.reading import Intent, Reading, Writer


class Labels(BaseModel):
    """What a message should be read as. A field that is left out is not scored."""

    intent: Intent
    leave_type: str | None = None
    days: dict[date, Literal["full", "am", "pm"]] | None = None
    ask: bool = False
    urgent: bool | None = None
    critical: bool = False


@dataclass(frozen=True)
class Mark:
    measure: str
    is_right: bool
    wanted: str
    got: str


@dataclass(frozen=True)
class Result:
    marks: list[Mark]
    attempt: Attempt
    cpu_seconds: float
    wall_seconds: float

    @property
    def misses(self) -> list[Mark]:
        return [mark for mark in self.marks if not mark.is_right]


def score(reader: Reader, text: str, writer: Writer, labels: Labels) -> Result:
    cpu, wall = time.process_time(), time.perf_counter()
    attempt = reader.attempt(text, writer)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return Result(list(_marks(attempt.reading, labels, writer)), attempt, cpu, wall)


def would_ask(reading: Reading) -> bool:
    """About the dates."""
    return bool(reading.doubt) or (reading.intent == "book" and not reading.days)


def shown_days(reading: Reading) -> dict[date, str]:
    """Some hours of a day are neither of its halves, so they show as the day."""
    return {day: "full" if isinstance(part, int) else part for day, part in sorted(reading.days.items())}


def _marks(reading: Reading, labels: Labels, writer: Writer) -> Iterator[Mark]:
    yield _mark("intent", labels.intent, reading.intent)
    if labels.intent not in WRITES:
        yield Mark("starts no request", reading.intent not in WRITES, labels.intent, reading.intent)
    if "leave_type" in labels.model_fields_set:
        yield _mark("leave type", labels.leave_type, reading.leave_type)
    if labels.urgent is not None:
        yield _mark("urgent", labels.urgent, reading.urgent)
    if labels.intent == "book" and (labels.ask or labels.days):
        wanted = "a question" if labels.ask else _worked(dict(labels.days or {}), writer)
        got = "a question" if would_ask(reading) else _worked(shown_days(reading), writer)
        yield _mark("days", wanted, got)
        yield Mark("days right or asked", wanted == got or would_ask(reading), wanted, got)


def _mark(measure: str, wanted: object, got: object) -> Mark:
    return Mark(measure, wanted == got, str(wanted).lower(), str(got).lower())


def _worked(days: dict[date, str], writer: Writer) -> str:
    worked = [(day, part) for day, part in sorted(days.items()) if day.weekday() in writer.work_weekdays]
    return (
        ", ".join(f"{day}" if part == "full" else f"{day} {part}" for day, part in worked) or "no working day"
    )
