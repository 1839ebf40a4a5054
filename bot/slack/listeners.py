"""Everything that Slack can send us. A listener stores a job and returns; only then is Slack acknowledged."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError
from slack_bolt import Ack, App
from slack_sdk import WebClient

from bot.jobs.kinds import Advance, Begin, Command, ShowHome
from bot.jobs.queue import Queue
from bot.slack import controls, forms
from bot.slack.asking_listeners import AskingListeners
from bot.slack.controls import Target
from bot.slack.fields import FormErrors
from bot.slack.identity import Identity, Stranger
from bot.slack.incoming import Payload, click_key, direct_message
from bot.slack.text import storable
from graph.leave.actions import Action, Amend, Confirm, Decide, Discard, Withdraw
from graph.leave.state import Pressed
from graph.views import decidable_request, editable_draft
from hrms.record import Record, Sitting

_ACTIONS: dict[str, Callable[[Target], Action]] = {
    controls.CONFIRM: lambda target: Confirm(revision=target.revision),
    controls.DISCARD: lambda target: Discard(revision=target.revision),
    controls.CHOOSE_TYPE: lambda target: Amend(revision=target.revision, leave_type=target.leave_type),
    controls.CHOOSE: lambda target: Amend(revision=target.revision, choice=target.choice),
    controls.CANCEL_ALL: lambda target: Amend(revision=target.revision, whole=True),
    controls.LEAVE_OPEN: lambda target: Amend(revision=target.revision, open_ended=True),
    controls.WITHDRAW: lambda _: Withdraw(),
    controls.APPROVE: lambda target: Decide(step=target.step, verdict="approved"),
}
_CHANGES: dict[str, Literal["cancel", "change", "return"]] = {
    controls.CANCEL: "cancel",
    controls.CHANGE: "change",
    controls.RETURN: "return",
}


@dataclass(frozen=True)
class Listeners:
    record: Record
    queue: Queue
    identity: Identity
    client: WebClient

    def register(self, app: App) -> None:
        app.event("message")(self.message)
        app.event("app_home_opened")(self.home_opened)
        app.command("/hr")(self.command)
        app.action(controls.EDIT)(self.edit_clicked)
        app.action(controls.DENY)(self.deny_clicked)
        AskingListeners(self.record, self.queue, self.identity, self.client).register(app)
        for action_id in _CHANGES:
            app.action(action_id)(self.change_clicked)
        app.action(re.compile(""))(self.clicked)  # every other button, those of other releases too
        app.view(controls.EDIT_FORM)(self.edit_submitted)
        app.view(controls.DENY_FORM)(self.deny_submitted)

    def message(self, event: Payload) -> None:
        if job := direct_message(event):
            self.queue.add(job)

    def home_opened(self, body: Payload, event: Payload) -> None:
        if event.get("tab") == "home":
            self.queue.add(ShowHome(key=f"home:{body['event_id']}", user=event["user"]))

    def command(self, ack: Ack, body: Payload) -> None:
        word, *_ = storable(body.get("text", "")).lower().split() or ["help"]
        key, user = f"command:{body['trigger_id']}", body["user_id"]
        self.queue.add(Command(key=key, user=user, word=word[:50], response_url=body["response_url"]))
        ack()

    def clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        target = _target_of(body)
        build = _ACTIONS.get(action["action_id"].rstrip(".0123456789"))
        self._advance(body, target, build(target) if build else None)
        ack()

    def change_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        pressed = Pressed(request_id=_target_of(body).request, to=_CHANGES[action["action_id"]])
        self.queue.add(Begin(key=click_key(body), user=body["user"]["id"], pressed=pressed))
        ack()

    def edit_clicked(self, ack: Ack, body: Payload) -> None:
        self._open_form(body, _edit_form)
        ack()

    def deny_clicked(self, ack: Ack, body: Payload) -> None:
        self._open_form(body, _deny_form)
        ack()

    def edit_submitted(self, ack: Ack, body: Payload) -> None:
        try:
            self._advance(body, *forms.read_edit_form(body["view"]))
        except FormErrors as errors:
            ack(response_action="errors", errors=errors.by_field)
        else:
            ack()

    def deny_submitted(self, ack: Ack, body: Payload) -> None:
        self._advance(body, *forms.read_deny_form(body["view"]))
        ack()

    def _open_form(self, body: Payload, draw: Callable[[Sitting, Target, int], Payload | None]) -> None:
        """Here and not in a job, since the trigger lasts three seconds. Opening a form changes nothing."""
        target, person = _target_of(body), self.identity.person_for(body["user"]["id"])
        with self.record.open() as sitting:
            form = None if isinstance(person, Stranger) else draw(sitting, target, person.id)
        if form:
            self.client.views_open(trigger_id=body["trigger_id"], view=form)
        else:
            self._advance(body, target, None)

    def _advance(self, body: Payload, target: Target, action: Action | None) -> None:
        key, user = click_key(body), body["user"]["id"]
        self.queue.add(
            Advance(key=key, user=user, channel=target.channel, request_id=target.request, action=action)
        )


def _target_of(click: Payload) -> Target:
    try:
        target = Target.model_validate_json(click["actions"][0].get("value") or "")
    except ValidationError:
        target = Target(request="unknown")
    return target.model_copy(update={"channel": (click.get("channel") or {}).get("id")})


def _edit_form(sitting: Sitting, target: Target, person_id: int) -> Payload | None:
    view = editable_draft(sitting, target.request, person_id, target.revision)
    return forms.edit_form(view, target.channel) if view else None


def _deny_form(sitting: Sitting, target: Target, person_id: int) -> Payload | None:
    view = decidable_request(sitting, target.request, person_id, target.step)
    return forms.deny_form(view, target.channel) if view else None
