"""Running one job, and owning up when it meets a bug."""

import hashlib
import logging
import traceback
from dataclasses import dataclass

from slack_sdk.errors import SlackApiError

from bot.jobs.announcing import Announcer
from bot.jobs.browsing import Browsing
from bot.jobs.commands import Commands
from bot.jobs.conversing import Conversations
from bot.jobs.kinds import (
    Advance,
    Announce,
    Begin,
    Command,
    Confide,
    DirectMessage,
    Job,
    Rate,
    ReadSection,
    Reindex,
    ShowHome,
)
from bot.jobs.retrying import through_outages
from bot.slack.client import error_code
from bot.slack.notices import failure_notice
from bot.slack.sender import Sender
from hrms.errors import RecordError

_log = logging.getLogger(__name__)


class JobFailed(Exception):
    """Stands in for the real error in the queue's tables, which must not keep what that one quotes."""


@dataclass(frozen=True)
class Worker:
    conversations: Conversations
    browsing: Browsing
    commands: Commands
    announcer: Announcer
    sender: Sender

    def run(self, job: Job) -> None:
        try:
            through_outages(job.key, lambda: self._do(job))
            return
        except Exception as error:
            reference = hashlib.sha256(job.key.encode()).hexdigest()[:8]
            _log.error("Job %s failed; its reference is %s. %s", job.key, reference, _described(error))
        try:
            through_outages(job.key, lambda: self._apologise(job, reference))
        except Exception as error:
            _log.error("The person behind job %s could not be told. %s", job.key, _described(error))
        raise JobFailed(reference)

    def _do(self, job: Job) -> None:  # noqa: C901 - one case for each kind of job
        match job:
            case DirectMessage():
                self.conversations.reply(job)
            case Begin():
                self.conversations.begin(job)
            case Confide():
                self.conversations.confide(job)
            case ReadSection():
                self.browsing.read_section(job)
            case Rate():
                self.browsing.rate(job)
            case Advance():
                self.conversations.advance(job)
            case Announce():
                self.announcer.announce(job)
            case Command():
                self.commands.command(job)
            case ShowHome():
                self.commands.show_home(job)
            case Reindex():
                self.commands.reindex(job)

    def _apologise(self, job: Job, reference: str) -> None:
        if isinstance(job, Command):
            self.sender.respond(job.response_url, failure_notice(reference))
        elif job.channel:
            self.sender.post(f"{job.key}:failed", job.channel, failure_notice(reference))
        elif isinstance(job, Begin | Confide | ReadSection):
            self.sender.whisper(job.user, failure_notice(reference))


def _described(error: Exception) -> str:
    """An unknown error's own message is left out, since it may quote what someone wrote."""
    if isinstance(error, RecordError):
        return str(error)
    code = f" ({error_code(error)})" if isinstance(error, SlackApiError) else ""
    return f"{type(error).__name__}{code}:\n{''.join(traceback.format_tb(error.__traceback__))}"
