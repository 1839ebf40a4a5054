"""`team_join` and `user_change`.

They can come late, twice or out of order, so none is believed: it only makes the bot ask Slack.
"""

from dataclasses import dataclass
from typing import Literal

from bot.directory import accounts
from bot.directory.members import Member, member_from
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.incoming import Payload


class FollowMember(Job):
    kind: Literal["follow_member"] = "follow_member"
    member: str  # not `user`: they did not ask for anything
    earlier_email: str | None

    @property
    def partition(self) -> str:
        return f"member:{self.member}"


@dataclass(frozen=True)
class Changes:
    kit: Kit

    def heard(self, body: Payload) -> None:
        """Most are a new status or picture, and cost one read."""
        user = body["event"]["user"]
        member = member_from(user, self.kit.identity.workspace)
        with self.kit.record.open() as sitting:
            account = accounts.find_account(sitting.db, user["id"])
            is_news = (
                not (account and account.agrees_with(member)) if isinstance(member, Member) else bool(account)
            )
            if not is_news:
                return
            accounts.doubt(sitting.db, user["id"])
        earlier_email = account.email if account else None
        self.kit.queue.add(
            FollowMember(key=f"member:{body['event_id']}", member=user["id"], earlier_email=earlier_email)
        )

    def follow(self, job: FollowMember) -> None:
        self.kit.identity.follow(job.member, job.earlier_email)
