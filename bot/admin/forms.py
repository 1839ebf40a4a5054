"""Opening a form, and taking what was entered in it. The role is checked both times, and again in the job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from slack_bolt import Ack, App

from bot.admin import controls
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import Block, Message, button, buttons, paragraph
from bot.slack.fields import FormErrors, entered, modal, notice
from bot.slack.incoming import Payload
from bot.slack.modals import for_the_sender, open_form
from hrms.errors import Mistake
from hrms.operating import Clearance, NotCleared, cleared
from hrms.people.person import Person
from hrms.record import Sitting


@dataclass(frozen=True)
class Entry:
    kit: Kit
    sitting: Sitting
    person: Person  # who filled it in
    values: dict[str, Any]
    metadata: str
    key: str
    user: str


@dataclass(frozen=True)
class Form:
    name: str
    title: str  # also on its button
    verb: str
    needs: Clearance
    fields: Callable[[Sitting, Person], list[Block]]
    read: Callable[[Entry], Job | Block]  # a view asks them once more
    meanwhile: str | None = None  # shown in its place, for work that takes a while

    @property
    def button(self) -> Block:
        return button(self.title, controls.OPEN + self.name, self.name)

    def view(self, blocks: list[Block], verb: str | None = None, metadata: str = "") -> Block:
        if not any("element" in block for block in blocks):
            return notice(self.title, blocks)
        return modal(controls.SUBMIT + self.name, self.title, verb or self.verb, metadata, blocks)


def offer(sentence: str, *forms: Form) -> Message:
    """A command's job runs too late to open a form itself."""
    return Message(sentence, [paragraph(sentence), buttons(*(form.button for form in forms))])


def listen_for_forms(app: App, kit: Kit, forms: Sequence[Form]) -> None:
    for form in forms:
        listeners = _Listeners(kit, form)
        app.action(controls.OPEN + form.name)(listeners.clicked)
        app.view(controls.SUBMIT + form.name)(listeners.submitted)


@dataclass(frozen=True)
class _Listeners:
    kit: Kit
    form: Form

    def clicked(self, ack: Ack, body: Payload) -> None:
        open_form(self.kit, body, self.form.title, partial(self._if_cleared, self._blank))
        ack()

    def submitted(self, ack: Ack, body: Payload) -> None:
        try:
            ack(**self._take(body))
        except FormErrors as errors:
            ack(response_action="errors", errors=errors.by_field)
        except Mistake as mistake:
            fields = [block["block_id"] for block in body["view"]["blocks"] if "element" in block]
            beside = mistake.about if mistake.about in fields else fields[0]
            ack(response_action="errors", errors={beside: str(mistake)})

    def _take(self, body: Payload) -> Payload:
        read = partial(self._if_cleared, partial(self._read, body))
        answer = for_the_sender(self.kit, body, self.form.title, read)
        if not isinstance(answer, Job):
            return {"response_action": "update", "view": answer}
        self.kit.queue.add(answer)
        if self.form.meanwhile is None:
            return {}
        return {"response_action": "update", "view": self.form.view([paragraph(self.form.meanwhile)])}

    def _blank(self, sitting: Sitting, person: Person) -> Block:
        return self.form.view(self.form.fields(sitting, person))

    def _read(self, body: Payload, sitting: Sitting, person: Person) -> Job | Block:
        view, user = body["view"], body["user"]["id"]
        key = f"form:{view['id']}"  # so that a form which is sent twice does one thing
        return self.form.read(
            Entry(self.kit, sitting, person, entered(view), view["private_metadata"], key, user)
        )

    def _if_cleared(self, work: Callable[[Sitting, Person], Any], person: Person) -> Any:
        try:
            with self.kit.record.open() as sitting:
                return work(sitting, cleared(sitting, person.id, self.form.needs))
        except NotCleared as error:
            return self.form.view([paragraph(str(error))])
