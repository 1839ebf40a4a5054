"""What Slack does when a person acts. The driver and the page both act through this."""

import mimetypes
import uuid
from pathlib import PurePath

from bot.sandbox import forms, mrkdwn, payloads
from bot.sandbox.block_kit import MAX_MESSAGE_CHARACTERS, accept_view
from bot.sandbox.courier import Courier
from bot.sandbox.drawing import Button
from bot.sandbox.errors import Refusal, SlackWarning
from bot.sandbox.grants import Grants
from bot.sandbox.installation import OTHER_BOT_ID, Json, new_id
from bot.sandbox.snapshots import Message, View
from bot.sandbox.web_api import WebApi
from bot.sandbox.workspace import Screen, Workspace


class Client:
    def __init__(self, workspace: Workspace, grants: Grants, courier: Courier, api: WebApi) -> None:
        self._workspace = workspace
        self._grants = grants
        self._courier = courier
        self._api = api
        self._callbacks: dict[str, Json] = {}

    def say(self, screen: Screen, typed: str, file_name: str | None = None) -> Message:
        member = screen.member
        content: Json = {"user": member.id, "team": member.team_id, "text": self._as_sent(typed)}
        content |= {"bot_id": OTHER_BOT_ID} if member.is_bot else {"client_msg_id": str(uuid.uuid4())}
        if member.outsider:
            content |= {"user_team": member.team_id, "source_team": member.team_id}
        if file_name:
            content |= {"subtype": "file_share", "files": [_file_object(file_name)]}
        message = self._workspace.post(screen, content)
        callback = payloads.event_callback(payloads.message_posted(message), member)
        self._callbacks[message.ts] = callback
        self._courier.send_event(callback)
        return message

    def redeliver(self, message: Message) -> None:
        self._courier.attempt_event(self._callbacks[message.ts], attempt=1, reason="timeout")

    def edit(self, screen: Screen, ts: str, typed: str) -> Message:
        before = screen.messages[ts]
        after = self._workspace.rewrite(before, {"text": self._as_sent(typed)})
        self._send_event(screen, payloads.message_changed(before, after))
        return after

    def delete(self, screen: Screen, ts: str) -> None:
        message = screen.messages[ts]
        self._workspace.remove(message)
        self._send_event(screen, payloads.message_deleted(message, self._workspace.next_ts()))

    def open_tab(self, screen: Screen, tab: str) -> None:
        ts = self._workspace.next_ts()
        self._send_event(screen, payloads.home_opened(screen.member, tab, screen.home, ts))

    def command(self, screen: Screen, typed: str) -> None:
        name, _, text = typed.strip().partition(" ")
        declared = self._workspace.app.commands.get(name)
        if declared is None or screen.member.outsider:
            raise SlackWarning(f"{name} is not a valid command.")
        text = self._as_sent(text) if declared.get("should_escape") else text
        payload = payloads.slash_command(screen.member, name, text.strip())
        payload["response_url"] = self._grants.new_response_url(screen)
        payload["trigger_id"] = self._grants.new_trigger_id(screen)
        if ack := self._courier.send_command(payload):
            self._api.show_command_ack(screen, ack)

    def click(self, screen: Screen, source: Message | View, button: Button) -> None:
        if isinstance(source, Message):
            place = payloads.clicked_in_message(source, self._grants.new_response_url(screen, source))
        else:
            place = payloads.clicked_in_view(forms.with_state(source, screen.entered))
        action = payloads.button_action(button, self._workspace.next_ts())
        self._interact(screen, "block_actions", place | {"actions": [action]})

    def submit(self, screen: Screen, modal: View, entries: forms.Entries) -> dict[str, str]:
        """Returns the field errors by block id."""
        screen.entered.update(entries)
        if problems := forms.problems(modal, screen.entered):
            return problems
        submission = {"view": forms.with_state(modal, screen.entered), "response_urls": []}
        ack = self._interact(screen, "view_submission", submission)
        with self._api.judging_ack("view_submission"):
            return self._follow_ack(screen, modal, ack)

    def close_modal(self, screen: Screen, modal: View) -> None:
        self._dismiss(screen, modal)
        if modal.wire["notify_on_close"]:
            closed = {"view": forms.with_state(modal, screen.entered), "is_cleared": False}
            self._courier.send_interaction(payloads.interaction("view_closed", screen.member) | closed)

    def _follow_ack(self, screen: Screen, modal: View, ack: Json) -> dict[str, str]:
        action = ack.get("response_action")
        if action == "errors":
            return _field_errors(modal, ack.get("errors"))
        if action == "update":
            self._workspace.show(screen, accept_view(ack.get("view"), "modal"), replacing=modal)
        elif action == "clear" or not ack:
            self._dismiss(screen, modal)
        else:
            raise Refusal("invalid_arguments", f"unsupported response_action {action!r}")
        return {}

    def _dismiss(self, screen: Screen, modal: View) -> None:
        with self._workspace.changing():
            if screen.modal and screen.modal.id == modal.id:
                screen.modal = None

    def _interact(self, screen: Screen, kind: str, details: Json) -> Json:
        trigger = {"trigger_id": self._grants.new_trigger_id(screen)}
        return self._courier.send_interaction(payloads.interaction(kind, screen.member) | trigger | details)

    def _send_event(self, screen: Screen, event: Json) -> None:
        self._courier.send_event(payloads.event_callback(event, screen.member))

    def _as_sent(self, typed: str) -> str:
        return mrkdwn.as_sent(typed[:MAX_MESSAGE_CHARACTERS], self._workspace.names)


def _field_errors(modal: View, errors: object) -> dict[str, str]:
    block_ids = {block["block_id"] for block in modal.inputs}
    if not isinstance(errors, dict) or not errors or errors.keys() - block_ids:
        raise Refusal("invalid_arguments", f"errors must name input blocks {sorted(block_ids)}: {errors!r}")
    return errors


def _file_object(name: str) -> Json:
    return {
        "id": new_id("F"),
        "name": name,
        "title": name,
        "mimetype": mimetypes.guess_type(name)[0] or "application/octet-stream",
        "filetype": PurePath(name).suffix.lstrip("."),
        "size": 0,
        "mode": "hosted",
    }
