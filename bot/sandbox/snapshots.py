"""A message or a view as it was at one moment."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

from bot.sandbox.drawing import Button, DrawnBlock, lines
from bot.sandbox.installation import BOT_ID, Json
from bot.sandbox.mrkdwn import Paragraph, Run


@dataclass(frozen=True, repr=False)
class Snapshot:
    """`wire` is the message or view object as Slack would send it to the app."""

    wire: Json
    drawn: tuple[DrawnBlock, ...]

    @property
    def text(self) -> str:
        return "\n".join(line for paragraph in self._paragraphs() for line in lines(paragraph))

    @property
    def blocks(self) -> list[Json]:
        return copy.deepcopy(list(self.wire.get("blocks", [])))

    @property
    def buttons(self) -> list[str]:
        return [button.label for button in self.clickable]

    @property
    def clickable(self) -> list[Button]:
        return [button for block in self.drawn for button in block.buttons]

    @property
    def links(self) -> list[str]:
        return [run.url for run in self._runs() if run.url]

    @property
    def mentions(self) -> list[str]:
        return [run.text for run in self._runs() if run.is_mention]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r}, buttons={self.buttons})"

    def _paragraphs(self) -> Iterator[Paragraph]:
        return (paragraph for block in self.drawn for paragraph in block.paragraphs())

    def _runs(self) -> Iterator[Run]:
        return (run for paragraph in self._paragraphs() for item in paragraph.items for run in item)


@dataclass(frozen=True, repr=False)
class Message(Snapshot):
    channel: str
    ephemeral: bool

    @property
    def ts(self) -> str:
        return str(self.wire["ts"])

    @property
    def from_bot(self) -> bool:
        return self.wire.get("bot_id") == BOT_ID

    @property
    def notification(self) -> str:
        return str(self.wire["text"])


@dataclass(frozen=True, repr=False)
class View(Snapshot):
    @property
    def id(self) -> str:
        return str(self.wire["id"])

    @property
    def title(self) -> str:
        return str(self.wire.get("title", {}).get("text", ""))

    @property
    def inputs(self) -> list[Json]:
        return [block.input for block in self.drawn if block.input]
