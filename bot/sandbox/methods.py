"""What each Web API method does. Its keyword parameters are the arguments that it supports."""

from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any

from bot.sandbox import payloads
from bot.sandbox.block_kit import MAX_MESSAGE_CHARACTERS, accept_blocks, accept_metadata, accept_view
from bot.sandbox.courier import Courier
from bot.sandbox.errors import ApiError, Refusal
from bot.sandbox.grants import Grants
from bot.sandbox.installation import APP_ID, BOT_ID, BOT_USER_ID, TEAM_DOMAIN, TEAM_ID, Json
from bot.sandbox.members import Member
from bot.sandbox.snapshots import Message, View
from bot.sandbox.workspace import Screen, Workspace

MAX_UPDATE_CHARACTERS = 4000
_FROM_THE_APP = {"user": BOT_USER_ID, "bot_id": BOT_ID, "app_id": APP_ID, "team": TEAM_ID}


class Methods:
    def __init__(self, workspace: Workspace, grants: Grants, courier: Courier, socket_url: str) -> None:
        self._workspace = workspace
        self._grants = grants
        self._courier = courier
        self.by_name: dict[str, Callable[..., Json]] = {
            "apps.connections.open": lambda: {"url": socket_url},
            "auth.test": self._identify,
            "chat.postEphemeral": self._post_ephemeral,
            "chat.postMessage": self._post_message,
            "chat.update": self._update_message,
            "conversations.history": self._history,
            "conversations.open": self._open_dm,
            "users.info": self._user_info,
            "users.lookupByEmail": self._look_up,
            "views.open": self._open_view,
            "views.publish": self._publish_view,
            "views.update": self._update_view,
        }

    def reply(
        self,
        screen: Screen,
        clicked: Message | None,
        /,
        *,
        text: str = "",
        blocks: Any = None,
        response_type: str = "ephemeral",
        replace_original: bool = True,
        delete_original: bool = False,
    ) -> Json:
        """A command's ack body, or a post to a response URL, which by default overwrites a clicked card."""
        original = clicked and self._workspace.screen_showing(clicked.channel).messages.get(clicked.ts)
        if original and delete_original:
            self._workspace.remove(original)
        elif original and replace_original:
            self._rewrite(original, {"blocks": []} | _content(text, blocks))
        else:
            self._post(screen, _content(text, blocks), ephemeral=response_type != "in_channel")
        return {}

    def _identify(self) -> Json:
        team = {"team": TEAM_DOMAIN, "team_id": TEAM_ID, "is_enterprise_install": False}
        return team | {"user": self._workspace.app.name, "user_id": BOT_USER_ID, "bot_id": BOT_ID}

    def _user_info(self, *, user: str) -> Json:
        return {"user": self._user_object(self._workspace.screen_of(user).member)}

    def _look_up(self, *, email: str) -> Json:
        screen = self._workspace.screen_by_email(email)
        if screen is None or screen.member.outsider:
            raise ApiError("users_not_found")
        return {"user": self._user_object(screen.member)}

    def _user_object(self, member: Member) -> Json:
        profile = {"real_name": member.name, "display_name": member.name, "title": member.title}
        if self._workspace.app.has_scope("users:read.email") and not member.is_bot:
            profile["email"] = member.email
        return {
            "id": member.id,
            "team_id": member.team_id,
            "name": member.username,
            "real_name": member.name,
            "deleted": member.deactivated,
            "is_bot": member.is_bot,
            "is_stranger": False,
            "profile": profile,
        }

    def _open_dm(self, *, users: str) -> Json:
        member = self._workspace.screen_of(users).member
        if member.deactivated:
            raise ApiError("user_disabled")
        if member.is_bot:
            raise ApiError("cannot_dm_bot")
        return {"channel": {"id": member.channel}}

    def _history(
        self,
        *,
        channel: str,
        oldest: str = "0",
        limit: int = 100,
        cursor: str = "",
        include_all_metadata: bool = False,
    ) -> Json:
        after = _moment(oldest, "invalid_ts_oldest")
        start = _moment(cursor or "Infinity", "invalid_cursor")
        newest_first = reversed(self._workspace.screen_showing(channel).messages.values())
        found = [m for m in newest_first if not m.ephemeral and after < Decimal(m.ts) <= start]
        page, rest = found[:limit], found[limit:]
        return {
            "messages": [m.wire if include_all_metadata else _without_payload(m.wire) for m in page],
            "has_more": bool(rest),
            "response_metadata": {"next_cursor": rest[0].ts if rest else ""},
        }

    def _post_message(
        self, *, channel: str, text: str = "", blocks: Any = None, metadata: Any = None
    ) -> Json:
        content = _content(text, blocks, metadata)
        message = self._post(self._workspace.screen_showing(channel), content, ephemeral=False)
        return {"channel": message.channel, "ts": message.ts, "message": message.wire}

    def _post_ephemeral(self, *, channel: str, user: str, text: str = "", blocks: Any = None) -> Json:
        content = _content(text, blocks)
        screen = self._workspace.screen_showing(channel)
        if screen.member.id != user:
            raise ApiError("user_not_in_channel")
        return {"message_ts": self._post(screen, content, ephemeral=True).ts}

    def _update_message(
        self, *, channel: str, ts: str, text: str = "", blocks: Any = None, metadata: Any = None
    ) -> Json:
        if len(text) > MAX_UPDATE_CHARACTERS:
            raise Refusal("msg_too_long", f"an update's text has at most {MAX_UPDATE_CHARACTERS} characters")
        content = _content(text, blocks, metadata)
        message = self._workspace.screen_showing(channel).messages.get(ts)
        if message is None or message.channel != channel:
            raise ApiError("message_not_found")
        if message.ephemeral or not message.from_bot:
            raise Refusal("cant_update_message", "it is ephemeral, or somebody else's")
        updated = self._rewrite(message, {"blocks": []} | content | {"text": text or message.notification})
        return {"channel": channel, "ts": ts, "text": updated.notification, "message": updated.wire}

    def _post(self, screen: Screen, content: Json, *, ephemeral: bool) -> Message:
        message = self._workspace.post(screen, _FROM_THE_APP | content, ephemeral=ephemeral)
        self._echo(message, payloads.message_posted(message))
        return message

    def _rewrite(self, message: Message, content: Json) -> Message:
        updated = self._workspace.rewrite(message, content)
        self._echo(message, payloads.message_changed(message, updated))
        return updated

    def _echo(self, message: Message, event: Json) -> None:
        if not message.ephemeral:
            member = self._workspace.screen_showing(message.channel).member
            self._courier.send_event_in_background(payloads.event_callback(event, member))

    def _open_view(self, *, trigger_id: str, view: Any) -> Json:
        accepted = accept_view(view, "modal")
        return {"view": self._workspace.show(self._grants.spend_trigger(trigger_id).screen, accepted).wire}

    def _update_view(self, *, view_id: str, view: Any, hash: str = "") -> Json:
        for screen in self._workspace.screens.values():
            for shown in (screen.modal, screen.home):
                if shown and shown.id == view_id:
                    return self._replace_view(screen, shown, accept_view(view, shown.wire["type"]), hash)
        raise ApiError("not_found")

    def _publish_view(self, *, user_id: str, view: Any, hash: str = "") -> Json:
        if not self._workspace.app.has_home:
            raise Refusal("not_enabled", "the manifest does not enable the Home tab")
        screen = self._workspace.screen_of(user_id)
        return self._replace_view(screen, screen.home, accept_view(view, "home"), hash)

    def _replace_view(self, screen: Screen, shown: View | None, view: Json, hash: str) -> Json:
        if hash and shown and hash != shown.wire["hash"]:
            raise ApiError("hash_conflict")
        return {"view": self._workspace.show(screen, view, replacing=shown).wire}


def _content(text: str, blocks: Any, metadata: Any = None) -> Json:
    content: Json = {"text": text[:MAX_MESSAGE_CHARACTERS]}
    if blocks is not None:
        content["blocks"] = accept_blocks(blocks)
    if metadata is not None:
        content["metadata"] = accept_metadata(metadata)
    if not text and not blocks:
        raise Refusal("no_text", "a message needs text or blocks")
    return content


def _moment(ts: str, error: str) -> Decimal:
    try:
        return Decimal(ts)
    except InvalidOperation:
        raise Refusal(error, f"{ts!r} is not a timestamp") from None


def _without_payload(message: Json) -> Json:
    if "metadata" not in message:
        return message
    return message | {"metadata": {"event_type": message["metadata"]["event_type"]}}
