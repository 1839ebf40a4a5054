"""Posting each message exactly once, and rewriting cards.

Slack has no idempotency key. So a row is written before each post, and a row whose reply was never heard
is looked for in the conversation's history before the message is sent again.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient
from sqlalchemy import Engine, Row, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from bot.slack.blocks import Message
from bot.slack.client import UNREACHABLE, error_code
from bot.tables import posts

_log = logging.getLogger(__name__)

_CLOCK_SKEW_SECONDS = 300
_AS_WRITTEN: dict[str, Any] = {"parse": "none", "mrkdwn": False}
_GONE = ("message_not_found", "channel_not_found", "cant_update_message", "edit_window_closed", "is_inactive")

_BEGIN = insert(posts)
_FINISH = update(posts).where(posts.c.key == bindparam("of"), posts.c.ts.is_(None))


@dataclass(frozen=True)
class Card:
    request_id: str
    approver_id: int | None = None  # None on the employee's own card
    step: int | None = None


class Sender:
    def __init__(self, client: WebClient, engine: Engine) -> None:
        self._client = client
        self._engine = engine

    def post(self, key: str, channel: str, message: Message, card: Card | None = None) -> None:
        row = {"key": key, "channel": channel, "begun_at": time.time(), "digest": _digest(message)}
        try:
            with self._engine.begin() as db:
                db.execute(_BEGIN, row | (asdict(card) if card else {}))
        except IntegrityError:
            with self._engine.connect() as db:
                begun = db.execute(select(posts).where(posts.c.key == key)).one()
            if self._ts_of(begun):
                return
        posted = self._client.chat_postMessage(
            channel=channel,
            metadata={"event_type": "hrdesk_message", "event_payload": {"key": key}},
            unfurl_links=False,
            unfurl_media=False,
            **message.arguments(),
            **_AS_WRITTEN,
        )
        self._finish(key, ts=posted["ts"], digest=row["digest"], channel=channel)

    def redraw(self, request_id: str, draw: Callable[[Card], Message], superseded: Message) -> None:
        """Where one person has several copies of a card, only the newest stays in use."""
        with self._engine.connect() as db:
            rows = db.execute(
                select(posts).where(posts.c.request_id == request_id).order_by(posts.c.number)
            ).all()
        in_use: set[Card] = set()
        for row in reversed(rows):
            if (ts := self._ts_of(row)) is None:  # it never reached Slack
                continue
            card = Card(request_id, row.approver_id, row.step)
            message = superseded if card in in_use else draw(card)
            in_use.add(card)
            if row.digest != _digest(message):
                self._rewrite(row, ts, message)

    def has_employee_card(self, request_id: str) -> bool:
        query = select(posts.c.key).where(posts.c.request_id == request_id, posts.c.approver_id.is_(None))
        with self._engine.connect() as db:
            return db.scalar(query.where(posts.c.ts.is_not(None)).limit(1)) is not None

    def last_card(self, channel: str) -> Card | None:
        """None if the last message that the bot posted there is not a card."""
        query = select(posts).where(posts.c.channel == channel).order_by(posts.c.number.desc()).limit(1)
        with self._engine.connect() as db:
            row = db.execute(query).first()
        return Card(row.request_id, row.approver_id, row.step) if row and row.request_id else None

    def whisper(self, user: str, message: Message) -> None:
        """For a click that did nothing. It goes to the clicker's own DM, wherever the button was."""
        try:
            channel = self._client.conversations_open(users=user)["channel"]["id"]
            self._client.chat_postEphemeral(channel=channel, user=user, parse="none", **message.arguments())
        except SlackApiError as error:
            if error_code(error) not in UNREACHABLE:
                raise

    def respond(self, response_url: str, message: Message) -> None:
        """To a slash command, wherever it was typed. Only the person who typed it sees it."""
        hook = WebhookClient(response_url, timeout=self._client.timeout, retry_handlers=[])
        response = hook.send(response_type="ephemeral", **message.arguments())
        if response.status_code >= 500 or response.status_code == 429:
            raise ConnectionError(f"Slack answered a command's response with {response.status_code}")
        if response.status_code != 200:
            _log.warning("Slack refused a command's response: %s", response.status_code)

    def show_home(self, user: str, view: dict[str, Any]) -> None:
        self._client.views_publish(user_id=user, view=view)

    def forget_replies_before(self, unix_time: float) -> None:
        """Only direct replies: their jobs are gone by then, and nothing else would send them again."""
        with self._engine.begin() as db:
            is_reply = posts.c.request_id.is_(None) & posts.c.key.startswith("dm:")
            db.execute(delete(posts).where(is_reply, posts.c.begun_at < unix_time))

    def _rewrite(self, row: Row[Any], ts: str, message: Message) -> None:
        try:
            self._client.chat_update(channel=row.channel, ts=ts, parse="none", **message.arguments())
        except SlackApiError as error:
            if error_code(error) not in _GONE:
                raise
        with self._engine.begin() as db:
            db.execute(update(posts).where(posts.c.key == row.key).values(digest=_digest(message)))

    def _ts_of(self, row: Row[Any]) -> str | None:
        if row.ts:
            return str(row.ts)
        oldest = f"{row.begun_at - _CLOCK_SKEW_SECONDS:.6f}"
        pages = self._client.conversations_history(
            channel=row.channel, oldest=oldest, include_all_metadata=True
        )
        for message in (message for page in pages for message in page["messages"]):
            if message.get("metadata", {}).get("event_payload", {}).get("key") == row.key:
                self._finish(row.key, ts=message["ts"], digest="")  # which attempt got through is not known
                return str(message["ts"])
        return None

    def _finish(self, key: str, **values: object) -> None:
        with self._engine.begin() as db:
            db.execute(_FINISH, {"of": key, **values})


def _digest(message: Message) -> str:
    return hashlib.sha256(json.dumps(message.arguments()).encode()).hexdigest()[:16]
