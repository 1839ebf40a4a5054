"""Lists that answer a word of /hr, or fill a modal after a click. Each look leaves a receipt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.admin import controls
from bot.admin.acting import note_once
from bot.admin.outcomes import outcome_blocks, refused
from bot.jobs.kinds import Command
from bot.parts import Kit, SlashCommand
from bot.slack.blocks import Block, Message, button
from bot.slack.identity import Stranger
from bot.slack.incoming import Payload, click_key, value_of
from bot.slack.modals import InPlace, answer_in_place, open_empty
from bot.slack.notices import stranger_notice
from hrms.errors import RecordError
from hrms.operating import Clearance, cleared
from hrms.people.person import Person
from hrms.record import Sitting


@dataclass(frozen=True)
class Shown:
    blocks: list[Block]
    detail: dict[str, object]  # for the receipt


@dataclass(frozen=True)
class Listing:
    word: str
    title: str
    does: str | None  # None: /hr has no such word
    needs: Clearance
    draw: Callable[[Kit, Sitting, Person, str], Shown]  # from what follows the word

    def button(self, label: str, about: str = "-") -> Block:
        return button(label, controls.SHOW + self.word, about)


class Show(InPlace):
    kind: Literal["show_listing"] = "show_listing"
    user: str
    word: str
    about: str = ""


def again(click: Payload, listing: Listing) -> Show:
    """To follow a click in that list. They share a partition, so it shows what the click did."""
    return Show(
        key=f"{click_key(click)}:again",
        user=click["user"]["id"],
        word=listing.word,
        view_id=(click.get("view") or {}).get("id"),
        response_url=click.get("response_url"),
    )


class Listings:
    def __init__(self, kit: Kit, listings: Sequence[Listing]) -> None:
        self._kit = kit
        self._known = {listing.word: listing for listing in listings}
        self.commands = {
            word: SlashCommand(self._typed, one.does, one.needs)
            for word, one in self._known.items()
            if one.does
        }

    def listen(self, app: App) -> None:
        for word in self._known:
            app.action(controls.SHOW + word)(self._clicked)

    def show(self, job: Show) -> None:
        listing, person = self._known[job.word], self._kit.identity.person_for(job.user)
        message = (
            stranger_notice(person) if isinstance(person, Stranger) else self._drawn(job, person, job.about)
        )
        answer_in_place(self._kit, job, listing.title, message)

    def _typed(self, job: Command, person: Person) -> Message:
        return self._drawn(job, person, job.rest)

    def _clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        listing = self._known[action["action_id"].removeprefix(controls.SHOW)]
        view_id, key, user = open_empty(self._kit, body, listing.title), click_key(body), body["user"]["id"]
        self._kit.queue.add(
            Show(key=key, user=user, word=listing.word, about=value_of(body), view_id=view_id)
        )
        ack()

    def _drawn(self, job: Command | Show, person: Person, about: str) -> Message:
        listing = self._known[job.word]
        try:
            with self._kit.record.open() as sitting:
                shown = listing.draw(self._kit, sitting, cleared(sitting, person.id, listing.needs), about)
        except RecordError as error:
            return Message(listing.title, outcome_blocks(refused(listing.title, error))[1:])
        note_once(self._kit.record, job.key, person, f"read_{listing.word}", **shown.detail)
        return Message(listing.title, shown.blocks)
