"""Sending the policy's who's-out posts, each once."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import say
from bot.teams.cards import digest_message
from hrms.leave.circles import operator_ids
from hrms.leave.digests import Digest, Due, NobodyToPostAbout, digest_for, due_posts
from hrms.wording import listed


class PostWhosOut(Job):
    kind: Literal["post_whos_out"] = "post_whos_out"
    name: str
    day: date

    @property
    def partition(self) -> str:
        return "whos_out"  # one at a time, since Slack limits posts and nine o'clock is popular


@dataclass(frozen=True)
class Poster:
    kit: Kit

    def sweep(self) -> None:
        with self.kit.record.open() as sitting:
            due = list(due_posts(sitting))
        jobs = [PostWhosOut(key=f"whos_out:{one.name}:{one.day}", name=one.name, day=one.day) for one in due]
        if new := [job for job in jobs if not self.kit.queue.has(job.key)]:
            self.kit.queue.add(*new)

    def post(self, job: PostWhosOut) -> None:
        with self.kit.record.open() as sitting:
            # It may have waited out an outage, or the policy may have dropped it.
            due = next(
                (one for one in due_posts(sitting) if (one.name, one.day) == (job.name, job.day)), None
            )
            digest = digest_for(sitting, due) if due else None
        if due and isinstance(digest, NobodyToPostAbout):
            self._complain(due, _nobody_in(due))
        elif due and isinstance(digest, Digest):
            key = f"whos_out:{due.name}:{digest.period}"
            if not self.kit.sender.post(key, due.post.channel, digest_message(digest)):
                self._complain(due, _shut_out_of(due, digest))

    def _complain(self, due: Due, complaint: str) -> None:
        """Once, and again only if a post has got through since."""
        posted = len(self.kit.sender.keys_under(f"whos_out:{due.name}:"))
        with self.kit.record.open() as sitting:
            operators = operator_ids(sitting, due.day)
        for person_id in operators:
            self.kit.tell(f"whos_out_stuck:{due.name}:{posted}:{person_id}", person_id, say(complaint))


def _shut_out_of(due: Due, digest: Digest) -> str:
    return (
        f"I couldn't post who is out in {digest.whom} to the channel {due.post.channel}. Invite me to it, or "
        "if it is archived or gone, correct whos_out in the policy. I'll try again when the next post is due."
    )


def _nobody_in(due: Due) -> str:
    keys = {"manager": due.post.manager, "group": due.post.group, "location": due.post.location}
    wanted = listed([f"{key} {value}" for key, value in keys.items() if value])
    return (
        f"I can't post who is out to the channel {due.post.channel}, as nobody who works here matches "
        f"{wanted or 'it'}. Correct whos_out in the policy."
    )
