"""The way into the record: a connection and the business time, together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Engine

Clock = Callable[[], datetime]


@dataclass(frozen=True)
class Sitting:
    """One use case's view of the record. All of it happens at `now`."""

    db: Connection
    now: datetime


@dataclass(frozen=True)
class Record:
    engine: Engine
    clock: Clock

    @contextmanager
    def open(self) -> Iterator[Sitting]:
        """Commits on the way out, or leaves nothing behind. Only a write takes a lock."""
        with self.engine.begin() as connection:
            yield Sitting(connection, self.clock())
