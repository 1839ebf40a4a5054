"""All that Slack remembers: who is there, their DMs with the app, and their open views."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.sandbox.drawing import draw_blocks, draw_text
from bot.sandbox.errors import ApiError
from bot.sandbox.installation import APP_ID, BOT_ID, BOT_USER_ID, TEAM_ID, Installation, Json, new_id
from bot.sandbox.members import Member
from bot.sandbox.snapshots import Message, View


@dataclass
class Screen:
    """One person's Slack. `entered` is what they have typed in the modal, by block id."""

    member: Member
    messages: dict[str, Message] = field(default_factory=dict)
    unread: int = 0
    home: View | None = None
    modal: View | None = None
    entered: dict[str, str | None] = field(default_factory=dict)


class Workspace:
    def __init__(self, app: Installation, clock: Callable[[], float]) -> None:
        self.app = app
        self.clock = clock
        self.screens: dict[str, Screen] = {}
        self.names = {BOT_USER_ID: app.name}
        self.lock = threading.Condition()
        self.version = 0
        self._last_microsecond = 0

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.lock:
            yield
            self.version += 1
            self.lock.notify_all()

    def add_member(self, member: Member) -> None:
        with self.changing():
            self.screens.setdefault(member.id, Screen(member)).member = member
            self.names = self.names | {member.id: member.name}

    def screen_of(self, user_id: str) -> Screen:
        if user_id not in self.screens:
            raise ApiError("user_not_found")
        return self.screens[user_id]

    def screen_showing(self, channel: str) -> Screen:
        screen = self.screens.get("U" + channel[1:])
        if screen is None or channel not in (screen.member.channel, screen.member.id):
            raise ApiError("channel_not_found")
        return screen

    def screen_by_email(self, email: str) -> Screen | None:
        return self.screens.get(Member(email, name="").id)

    def next_ts(self) -> str:
        with self.lock:
            self._last_microsecond = max(self._last_microsecond + 1, int(self.clock() * 1_000_000))
            seconds, microseconds = divmod(self._last_microsecond, 1_000_000)
        return f"{seconds}.{microseconds:06}"

    def post(self, screen: Screen, content: Json, *, ephemeral: bool = False) -> Message:
        with self.changing():
            message = self._store(screen, {"type": "message", "ts": self.next_ts(), **content}, ephemeral)
            screen.unread += message.from_bot
        return message

    def rewrite(self, message: Message, changes: Json) -> Message:
        edited = {"user": message.wire["user"], "ts": self.next_ts()}
        with self.changing():
            screen = self.screen_showing(message.channel)
            return self._store(screen, message.wire | changes | {"edited": edited}, message.ephemeral)

    def remove(self, message: Message) -> None:
        with self.changing():
            self.screen_showing(message.channel).messages.pop(message.ts, None)

    def show(self, screen: Screen, view: Json, *, replacing: View | None = None) -> View:
        """Put an accepted view on the screen, as its Home or as its modal."""
        wire = _view_object(view, replacing.id if replacing else new_id("V"))
        shown = View(wire, draw_blocks(view["blocks"], self.names))
        with self.changing():
            if view["type"] == "home":
                screen.home = shown
            else:
                screen.modal = shown
                screen.entered = screen.entered if replacing else {}
        return shown

    def _store(self, screen: Screen, wire: Json, ephemeral: bool) -> Message:
        blocks = wire.get("blocks")
        drawn = draw_blocks(blocks, self.names) if blocks else draw_text(wire["text"], self.names)
        message = screen.messages[wire["ts"]] = Message(wire, drawn, screen.member.channel, ephemeral)
        return message


def _view_object(view: Json, view_id: str) -> Json:
    return {
        "callback_id": "",
        "private_metadata": "",
        "external_id": "",
        "submit": None,
        "close": None,
        "clear_on_close": False,
        "notify_on_close": False,
        **view,
        "id": view_id,
        "root_view_id": view_id,
        "previous_view_id": None,
        "hash": secrets.token_hex(8),
        "state": {"values": {}},
        "team_id": TEAM_ID,
        "app_installed_team_id": TEAM_ID,
        "app_id": APP_ID,
        "bot_id": BOT_ID,
    }
