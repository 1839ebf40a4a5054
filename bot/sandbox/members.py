"""The people in the workspace."""

import hashlib
from dataclasses import dataclass

from bot.sandbox.installation import OTHER_TEAM_ID, TEAM_ID


@dataclass(frozen=True)
class Member:
    """An `outsider` belongs to another workspace and reaches the app through Slack Connect."""

    email: str
    name: str
    title: str = ""
    suggestions: tuple[str, ...] = ()
    outsider: bool = False
    is_bot: bool = False
    deactivated: bool = False

    @property
    def id(self) -> str:
        # Derived, so that an id which the app stored still holds when the sandbox starts again.
        return "U" + hashlib.sha256(self.email.lower().encode()).hexdigest()[:10].upper()

    @property
    def channel(self) -> str:
        return "D" + self.id[1:]

    @property
    def team_id(self) -> str:
        return OTHER_TEAM_ID if self.outsider else TEAM_ID

    @property
    def username(self) -> str:
        return self.email.partition("@")[0].lower()
