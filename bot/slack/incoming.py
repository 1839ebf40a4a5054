"""From Slack's events and clicks to jobs."""

from typing import Any

from bot.jobs.kinds import DirectMessage, Unread
from bot.slack.text import plain_text
from graph.reading.reading import MOST_CHARACTERS

Payload = dict[str, Any]

_SLACKBOT = "USLACKBOT"  # the one bot that Slack doesn't mark as one


def click_key(click: Payload) -> str:
    return f"click:{click['trigger_id']}"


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
