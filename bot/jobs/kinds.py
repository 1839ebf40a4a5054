"""The jobs. They are stored as JSON and may be run by a later release, so fields are only added."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, Field, TypeAdapter

from graph.leave.actions import Action
from graph.leave.state import Pressed
from graph.reading.reading import Intent

# Three, so that a click never waits behind a model or an index.
Lane = Literal["clicks", "messages", "long"]
Unread = Literal["edited", "deleted", "no_text", "too_long"]


class _Job(BaseModel):
    lane: ClassVar[Lane] = "clicks"

    key: str  # a job with a key that was seen before is dropped
    user: str | None = None  # from Slack's verified payload; None when hrdesk acts by itself
    channel: str | None = None  # where to tell them of a failure

    @property
    def partition(self) -> str:
        """Jobs that share a lane and a partition run one at a time, in order."""
        return str(self.user)


class _OnRequest(_Job):
    request_id: str

    @property
    def partition(self) -> str:
        return self.request_id


class DirectMessage(_Job):
    lane = "messages"

    kind: Literal["direct_message"] = "direct_message"
    user: str
    channel: str
    text: str
    unread: Unread | None = None


class Begin(_Job):
    """A button that does what a message could."""

    lane = "messages"

    kind: Literal["begin"] = "begin"
    user: str
    text: str = ""
    meant: Intent | None = None
    pressed: Pressed | None = None


class Confide(_Job):
    kind: Literal["confide"] = "confide"
    user: str
    text: str
    readers: list[int]


class ReadSection(_Job):
    lane = "messages"

    kind: Literal["read_section"] = "read_section"
    user: str
    section: str


class Rate(_Job):
    kind: Literal["rate"] = "rate"
    user: str
    answer: str
    question: str
    helpful: bool


class Advance(_OnRequest):
    kind: Literal["advance"] = "advance"
    action: Action | None  # None for a button that was already out of date when it was clicked
    typed: bool = False  # then the card is posted again, under the person's message


class Announce(_OnRequest):
    kind: Literal["announce"] = "announce"
    receipt_id: int


class Command(_Job):
    kind: Literal["command"] = "command"
    user: str
    word: str
    response_url: str


class ShowHome(_Job):
    kind: Literal["show_home"] = "show_home"
    user: str


class Reindex(_Job):
    lane = "long"

    kind: Literal["reindex"] = "reindex"
    channel: str

    @property
    def partition(self) -> str:
        return "handbook"


Job = Annotated[
    DirectMessage | Begin | Confide | ReadSection | Rate | Advance | Announce | Command | ShowHome | Reindex,
    Field(discriminator="kind"),
]

job_from_json = TypeAdapter[Job](Job).validate_python
