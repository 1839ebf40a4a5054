"""A welcome in the empty Messages tab, before the first word is typed.

It never joins a conversation that is under way, where it would come between a card and its "yes".
"""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from bot.home.help import welcome_message
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.identity import Stranger
from bot.slack.incoming import Payload
from bot.tables import posts
from graph import lookups
from hrms.leave.account import load_account


class Welcome(Job):
    lane = "messages"  # in turn with their own
    is_awaited = False

    kind: Literal["welcome"] = "welcome"
    user: str
    conversation: str


@dataclass(frozen=True)
class Welcoming:
    kit: Kit

    def opened(self, body: Payload, event: Payload) -> None:
        if self._first_post(channel := event["channel"]) is None:
            self.kit.queue.add(
                Welcome(key=f"welcome:{body['event_id']}", user=event["user"], conversation=channel)
            )

    def welcome(self, job: Welcome) -> None:
        key, person = f"welcome:{job.user}", self.kit.identity.person_for(job.user)
        if isinstance(person, Stranger) or self._first_post(job.conversation) not in (None, key):
            return
        with self.kit.record.open() as sitting:
            labels = lookups.help_for(load_account(sitting, person.id)).leave_labels
        self.kit.sender.post(key, job.conversation, welcome_message(labels))

    def _first_post(self, channel: str) -> str | None:
        query = select(posts.c.key).where(posts.c.channel == channel).order_by(posts.c.number).limit(1)
        with self.kit.record.engine.connect() as db:
            key: str | None = db.scalar(query)
            return key
