"""The short-lived rights that come with an interaction: a trigger id and a response URL."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from bot.sandbox.errors import Refusal
from bot.sandbox.snapshots import Message
from bot.sandbox.workspace import Screen

TRIGGER_SECONDS = 3
RESPONSE_URL_SECONDS = 30 * 60
RESPONSE_URL_USES = 5


@dataclass
class Grant:
    screen: Screen
    expires_at: float
    uses_left: int
    clicked: Message | None = None


class Grants:
    def __init__(self, clock: Callable[[], float], origin: str) -> None:
        self._clock = clock
        self._origin = origin
        self._triggers: dict[str, Grant] = {}
        self._responses: dict[str, Grant] = {}

    def new_trigger_id(self, screen: Screen) -> str:
        trigger_id = secrets.token_hex(16)
        self._triggers[trigger_id] = Grant(screen, self._clock() + TRIGGER_SECONDS, uses_left=1)
        return trigger_id

    def new_response_url(self, screen: Screen, clicked: Message | None = None) -> str:
        key = secrets.token_hex(16)
        self._responses[key] = Grant(screen, self._clock() + RESPONSE_URL_SECONDS, RESPONSE_URL_USES, clicked)
        return f"{self._origin}/respond/{key}"

    def spend_trigger(self, trigger_id: str) -> Grant:
        grant = self._triggers.get(trigger_id)
        return self._spend(grant, "invalid_trigger_id", "exchanged_trigger_id", "expired_trigger_id")

    def spend_response(self, key: str) -> Grant:
        return self._spend(self._responses.get(key), "invalid_token", "used_url", "expired_url")

    def _spend(self, grant: Grant | None, unknown: str, used_up: str, expired: str) -> Grant:
        if grant is None:
            raise Refusal(unknown)
        if grant.uses_left == 0:
            raise Refusal(used_up)
        if self._clock() > grant.expires_at:
            raise Refusal(expired)
        grant.uses_left -= 1
        return grant
