"""The demo's business clock, which a newcomer can move forward."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta

from hrms.record import Clock

_HOUR = timedelta(hours=1)


class MovableClock:
    def __init__(self, running: Clock) -> None:
        self._running = running
        self._ahead = timedelta()
        self._moving = threading.Lock()

    def __call__(self) -> datetime:
        return self._running() + self._ahead

    def unix_time(self) -> float:
        return self().timestamp()

    def pass_hours(self, hours: int, each_hour: Callable[[], None]) -> None:
        """One at a time, so that what is due in working hours happens then, and in its order."""
        with self._moving:
            for _ in range(hours):
                self._ahead += _HOUR
                each_hour()
