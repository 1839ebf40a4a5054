"""/hr reindex."""

from dataclasses import dataclass
from typing import Literal

from bot.jobs.kinds import Command, Job
from bot.jobs.retrying import through_outages
from bot.parts import Kit
from bot.slack.blocks import Block, Message, bold, bullets, paragraph, say
from handbook.errors import HandbookError
from handbook.report import Report
from hrms.people.person import Person
from hrms.wording import counted

_MOST_FILES_NAMED = 15


class Reindex(Job):
    lane = "long"

    kind: Literal["reindex"] = "reindex"
    channel: str

    @property
    def partition(self) -> str:
        return "handbook"


@dataclass(frozen=True)
class Reindexing:
    kit: Kit

    def begin(self, job: Command, person: Person) -> Message:
        if (channel := self.kit.identity.channel_for(person)) is None:
            return say("I can't message you, so I couldn't report back. Nothing was reindexed.")
        self.kit.queue.add(Reindex(key=f"{job.key}:reindex", user=job.user, channel=channel))
        return say("Reindexing the handbook. Questions are answered from the old index until I report back.")

    def reindex(self, job: Reindex) -> None:
        try:
            report = reindex_report(self.kit.handbook.reindex())
        except HandbookError as error:
            report = reindex_failure(str(error))
        # Retried by itself: a second reindex would report that nothing had changed.
        through_outages(job.key, lambda: self.kit.sender.post(job.key, job.channel, report))


def reindex_report(report: Report) -> Message:
    size = f"{counted(report.documents, 'document')} in {counted(report.passages, 'passage')}."
    groups = {
        "Added": report.added,
        "Changed": report.changed,
        "Removed": report.removed,
        "No longer limited": report.opened,
        "Unreadable": [f"{file.path}: {file.cause}" for file in report.unreadable],
    }
    limited = [f"{path} ({'; '.join(map(str, limits))})" for path, limits in report.limited.items()]
    details = [block for title, lines in groups.items() if lines for block in _files(title, lines)]
    news = "The handbook is reindexed"
    blocks = [paragraph(bold(f"{news}:"), f" {size}"), *(details or [paragraph("No text had changed.")])]
    return Message(news, [*blocks, *(_files("Not for everyone", limited) if limited else [])])


def reindex_failure(cause: str) -> Message:
    news = "The handbook was not reindexed"
    return Message(news, [paragraph(bold(f"{news}."), f" {cause}")])


def _files(title: str, lines: list[str]) -> list[Block]:
    more = [f"and {len(lines) - _MOST_FILES_NAMED} more"] if len(lines) > _MOST_FILES_NAMED else []
    return [
        paragraph(bold(f"{title} ({len(lines)})")),
        bullets([line] for line in lines[:_MOST_FILES_NAMED] + more),
    ]
