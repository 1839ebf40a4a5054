"""What publishing, dismissing a gap and settling drift share: a click that only HR may make."""

from collections.abc import Callable

from slack_bolt import Ack

from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import Message, say
from bot.slack.incoming import Payload, click_key, value_of
from graph.entries import Refused
from handbook.errors import HandbookError
from hrms.people.person import Person


class Pressed(Job):
    user: str
    value: str


def storing(kit: Kit, kind: type[Pressed]) -> Callable[[Ack, Payload], None]:
    def clicked(ack: Ack, body: Payload) -> None:
        kit.queue.add(kind(key=click_key(body), user=body["user"]["id"], value=value_of(body)))
        ack()

    return clicked


def reporting(kit: Kit, act: Callable[[Person, str], Message]) -> Callable[[Pressed], None]:
    """Runs `act` as the person is today, and tells them in their DM what came of it."""

    def run(job: Pressed) -> None:
        if (person := kit.person_behind(job)) is None:
            return
        try:
            kit.tell(job.key, person.id, act(person, job.value))
        except (Refused, HandbookError) as error:
            kit.sender.whisper(job.user, say(str(error)))

    return run
