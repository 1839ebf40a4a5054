"""The only place that builds Block Kit.

Everything is rich_text or plain_text, which Slack shows letter for letter. No mrkdwn is ever sent, so
nothing that a person, a spreadsheet, a handbook or a model wrote can ping, link or format.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Block = dict[str, Any]

_MOST_IN_A_RUN = 2000
_MOST_IN_A_LABEL = 75


@dataclass(frozen=True)
class Styled:
    text: str
    style: Literal["bold", "italic", "code"]


@dataclass(frozen=True)
class Link:
    """Only ever to an address that an admin set."""

    text: str
    url: str


Run = str | Styled | Link


@dataclass(frozen=True)
class Message:
    summary: str  # shown in notifications, so it holds no leave type, reason or amount
    blocks: list[Block]

    def arguments(self) -> dict[str, Any]:
        escaped = _cut(self.summary, 300).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return {"text": escaped, "blocks": self.blocks}


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def code(text: str) -> Styled:
    return Styled(text, "code")


def say(sentence: str) -> Message:
    return Message(sentence, [paragraph(sentence)])


def paragraph(*runs: Run) -> Block:
    return _rich(_section(runs))


def facts(lines: Iterable[tuple[str, str | None]]) -> Block:
    """A bold label and its value on each line. A line without a value is left out."""
    runs = [run for label, value in lines if value for run in ("\n", bold(f"{label}:"), f" {value}")]
    return paragraph(*runs[1:])


def bullets(items: Iterable[Iterable[Run]]) -> Block:
    return _rich({"type": "rich_text_list", "style": "bullet", "elements": list(map(_section, items))})


def quotation(text: str) -> Block:
    return _rich({"type": "rich_text_quote", "elements": [_run(text)]})


def quotation_in(message: Block) -> str:
    """From a message of ours, as Slack hands it back with a click."""
    parts = (
        part
        for block in message.get("blocks", [])
        if block["type"] == "rich_text"
        for part in block["elements"]
    )
    quote: Block = next((part for part in parts if part["type"] == "rich_text_quote"), {"elements": []})
    return "".join(run.get("text") or run.get("url", "") for run in quote["elements"])


def heading(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def small_print(text: str) -> Block:
    return {"type": "context", "elements": [plain(text, _MOST_IN_A_RUN)]}


def buttons(*elements: Block) -> Block:
    return {"type": "actions", "elements": list(elements)}


def button(
    label: str, action_id: str, value: str, style: Literal["primary", "danger"] | None = None
) -> Block:
    styled = {"style": style} if style else {}
    return {"type": "button", "text": plain(label), "action_id": action_id, "value": value, **styled}


def plain(text: str, limit: int = _MOST_IN_A_LABEL) -> Block:
    return {"type": "plain_text", "text": _cut(text, limit), "emoji": False}


def _rich(element: Block) -> Block:
    return {"type": "rich_text", "elements": [element]}


def _section(runs: Iterable[Run]) -> Block:
    return {"type": "rich_text_section", "elements": [_run(run) for run in runs if run]}


def _run(run: Run) -> Block:
    if isinstance(run, Link):
        return {**_run(run.text), "type": "link", "url": run.url}
    if isinstance(run, Styled):
        return {**_run(run.text), "style": {run.style: True}}
    return {"type": "text", "text": _cut(run, _MOST_IN_A_RUN)}


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
