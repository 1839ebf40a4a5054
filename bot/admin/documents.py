"""The documents that were uploaded to the handbook, and removing one."""

from typing import Literal

from bot.admin import controls
from bot.admin.acting import carry_out
from bot.admin.listings import Listing, Shown
from bot.admin.outcomes import Outcome
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import Block, button, capped, confirmation, footnote, paragraph, row
from bot.slack.text import plain_text
from handbook.report import Upload
from hrms.operating import note_operation
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.wording import counted

_MOST_LISTED = 30


class RemoveDocument(Job):
    kind: Literal["remove_document"] = "remove_document"
    name: str


def remove_document(kit: Kit, job: RemoveDocument) -> None:
    def do(sitting: Sitting, actor: Person) -> Outcome:
        if kit.handbook.remove_upload(job.name, sitting.db):
            note_operation(sitting, actor, "remove_document")
        return Outcome(title=f"{job.name} is no longer in the handbook")

    carry_out(kit, job, "operators", do)


def _draw(kit: Kit, _: Sitting, __: Person, about: str) -> Shown:
    wanted = plain_text(about).strip("-").casefold()
    found = [one for one in kit.handbook.uploads() if wanted in one.name.casefold()]
    shown, more = capped(found, _MOST_LISTED)
    none = "No uploaded document has that in its name." if wanted else "No document has been uploaded."
    rest = footnote(more and f"{more}. /hr documents and part of a name finds the others.")
    return Shown([*map(_row, shown), *rest] or [paragraph(none)], {"count": len(found)})


def _row(upload: Upload) -> Block:
    about = " · ".join([counted(upload.passages, "passage"), *map(str, upload.limits)])
    asking = confirmation("Remove this document?", f"I'll stop answering from {upload.name}.", "Remove")
    return row(f"{upload.name}\n{about}", button("Remove", controls.REMOVE, upload.name, confirm=asking))


DOCUMENTS = Listing(
    "documents", "Uploaded documents", "list or remove uploaded documents", "operators", _draw
)
