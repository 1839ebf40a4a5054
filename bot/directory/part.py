"""What this part adds to the bot."""

from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.directory import cards
from bot.directory.accounts import every_account
from bot.directory.changes import Changes, FollowMember
from bot.directory.listing import Listing, ReadMembers, progress_of
from bot.directory.report import report_on
from bot.directory.sheet import TO_FILL_IN, people_sheet
from bot.jobs.kinds import Command, Job
from bot.parts import Kit, Part, SlashCommand
from bot.slack.blocks import Message, say
from bot.slack.incoming import Payload, click_key
from hrms.operating import NotCleared, cleared, note_operation
from hrms.people.directory import find_person
from hrms.people.person import Person
from hrms.receipts import Receipt
from hrms.sheets.writing import as_xlsx

_SHEET = f"Here is everyone in Slack who is not on record. {TO_FILL_IN}. Then import it with /hr upload."
_NO_UPLOAD = "Slack won't let me send you a file. `hrdesk admin members` writes the same sheet."


class MakeSheet(Job):
    kind: Literal["make_people_sheet"] = "make_people_sheet"
    user: str


def part(kit: Kit) -> Part:
    listing, changes = Listing(kit), Changes(kit)
    desk = _Desk(kit, listing)

    def listen(app: App) -> None:
        app.event("team_join")(changes.heard)
        app.event("user_change")(changes.heard)
        app.action(cards.MAKE_SHEET)(desk.sheet_wanted)

    return Part(
        listen,
        jobs={ReadMembers: listing.step, FollowMember: changes.follow, MakeSheet: desk.send_sheet},
        commands={"directory": SlashCommand(desk.report, "see who could not be matched to Slack", "hr")},
        receipts={"appointed": desk.tell_of_role},
        sweeps=[listing.sweep],
    )


@dataclass(frozen=True)
class _Desk:
    kit: Kit
    listing: Listing

    def report(self, _: Command, person: Person) -> Message:
        if step := self.listing.go_on(afresh=True):
            self.kit.queue.wait_for(step.key)
        with self.kit.record.open() as sitting:
            if (progress := progress_of(sitting.db)).read_at is None:
                return cards.unread_message()
            message = cards.report_message(report_on(sitting), progress)
            note_operation(sitting, person, "directory")
        return message

    def sheet_wanted(self, ack: Ack, body: Payload) -> None:
        self.kit.queue.add(MakeSheet(key=click_key(body), user=body["user"]["id"]))
        ack()

    def send_sheet(self, job: MakeSheet) -> None:
        if not (person := self.kit.person_behind(job)):
            return
        try:
            with self.kit.record.open() as sitting:
                cleared(sitting, person.id, "hr")
                sheet = people_sheet(sitting, every_account(sitting.db))
        except NotCleared as refusal:
            self.kit.sender.whisper(job.user, say(str(refusal)))
            return
        if not sheet.lines:
            self.kit.sender.whisper(job.user, say("Everyone in Slack is on record now."))
        elif (channel := self.kit.identity.channel_for(person)) and self.kit.sender.send_file(
            job.key, channel, "people.xlsx", as_xlsx(sheet), _SHEET
        ):
            with self.kit.record.open() as sitting:
                note_operation(sitting, person, "people_sheet", rows=len(sheet.lines))
        else:
            self.kit.sender.whisper(job.user, say(_NO_UPLOAD))

    def tell_of_role(self, receipt: Receipt) -> bool:
        """Not tried again: by the time that they can be reached, it would be old news."""
        with self.kit.record.open() as sitting:
            person = find_person(sitting, receipt.person_id) if receipt.person_id else None
        if person and person.role and person.role == receipt.detail["role"]:
            self.kit.tell(f"appointed:{receipt.id}", person.id, cards.appointed_message(person.role))
        return True
