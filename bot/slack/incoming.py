"""From Slack's message events to what a person typed."""

import re
from typing import Any

from bot.jobs.kinds import DirectMessage, Unread
from graph.reading.reading import MOST_CHARACTERS

Payload = dict[str, Any]

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")  # PostgreSQL refuses the first, and UTF-8 the rest
_SLACKBOT = "USLACKBOT"  # the one bot that Slack doesn't mark as one


def click_key(click: Payload) -> str:
    return f"click:{click['trigger_id']}"


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def plain_text(text: str) -> str:
    """Undoes Slack's escaping. A mention loses its id: nobody is ever identified by what a message says."""
    text = _TOKEN.sub(_spelled_out, text)
    return storable(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).strip()


def direct_message(event: Payload) -> DirectMessage | None:
    """None for what needs no reply: bots, other conversations, and changes that no person made."""
    subtype = event.get("subtype")
    written = event.get("message" if subtype == "message_changed" else "previous_message") or event
    user = written.get("user")
    if event.get("channel_type") != "im" or written.get("bot_id") or user in (None, _SLACKBOT):
        return None
    text = plain_text(written.get("text") or "")
    unread: Unread | None
    match subtype:
        case "message_changed" if written.get("text") != event.get("previous_message", {}).get("text"):
            unread = "edited"
        case "message_deleted":
            unread = "deleted"
        case None | "file_share" | "thread_broadcast" | "me_message":
            unread = "too_long" if len(text) > MOST_CHARACTERS else None if text else "no_text"
        case _:
            return None
    channel = event["channel"]
    key = f"dm:{channel}:{event['ts']}" + (f":{unread}" if unread in ("edited", "deleted") else "")
    return DirectMessage(key=key, user=user, channel=channel, text="" if unread else text, unread=unread)


def _spelled_out(token: re.Match[str]) -> str:
    target, label = token[1], token[2]
    if target.startswith("@"):
        return "@someone"
    if target.startswith("#"):
        return f"#{label or 'channel'}"
    return label or target.replace("!", "@", 1 if target.startswith("!") else 0).removeprefix("mailto:")
