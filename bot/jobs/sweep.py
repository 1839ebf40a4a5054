"""The one timer. It finds what is due by looking at the record, so no missed run loses anything."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.jobs.announcing import announcement
from bot.jobs.kinds import Advance
from bot.jobs.queue import Queue
from bot.slack.sender import Sender
from graph.due import due_actions
from graph.leave.drafts import forget_closed_drafts
from graph.topics import forget_old_topics
from hrms.leave.reminders import remind_of_open_sickness
from hrms.receipts import unannounced
from hrms.record import Record

_log = logging.getLogger(__name__)

_EVERY_SECONDS = 30  # a request must reach a new approver within a minute
_PURGE_EVERY_SECONDS = 3600
_JOBS_KEPT = timedelta(days=3)  # Slack's last redelivery comes a day after the first


@dataclass(frozen=True)
class Sweeper:
    record: Record
    queue: Queue
    sender: Sender

    def sweep(self) -> None:
        try:
            with self.record.open() as sitting:
                remind_of_open_sickness(sitting)
        finally:  # approvals must not stall for the sake of a reminder
            self._queue_what_is_due()

    def _queue_what_is_due(self) -> None:
        with self.record.open() as sitting:
            due, news = list(due_actions(sitting)), unannounced(sitting)
        for request_id, action in due:
            self.queue.add(Advance(key=f"due:{uuid.uuid4()}", request_id=request_id, action=action))
        for receipt in news:
            self.queue.add(announcement(receipt))

    def purge(self, now: datetime) -> None:
        """`now` is the wall clock's, which jobs and posts are stamped with."""
        self.queue.purge(now - _JOBS_KEPT)
        self.sender.forget_replies_before((now - _JOBS_KEPT).timestamp())
        with self.record.open() as sitting:
            forget_closed_drafts(sitting)
            forget_old_topics(sitting)

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        stopping = threading.Event()
        thread = threading.Thread(target=self._until, args=(stopping,), name="sweep", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _until(self, stopping: threading.Event) -> None:
        purge_at = time.monotonic() + _EVERY_SECONDS
        while not stopping.is_set():
            try:
                self.sweep()
                if time.monotonic() >= purge_at:
                    self.purge(datetime.now(UTC))
                    purge_at = time.monotonic() + _PURGE_EVERY_SECONDS
            except Exception:
                _log.exception("The sweep failed; the next one will catch up")
            stopping.wait(_EVERY_SECONDS)
