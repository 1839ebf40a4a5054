"""The parts of a modal, and reading what was entered in one."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from bot.slack.blocks import Block, plain
from bot.slack.text import storable


class FormErrors(Exception):
    def __init__(self, by_field: dict[str, str]) -> None:
        self.by_field = by_field


def modal(callback_id: str, title: str, submit: str, metadata: str, blocks: list[Block]) -> Block:
    return {
        "type": "modal",
        "callback_id": callback_id,
        "private_metadata": metadata,
        "title": plain(title),
        "submit": plain(submit),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def field(name: str, label: str, element: Block, *, optional: bool = False, hint: str | None = None) -> Block:
    block = {"type": "input", "block_id": name, "label": plain(label), "optional": optional}
    hinted = {"hint": plain(hint, 300)} if hint else {}
    return {**block, "element": {**element, "action_id": name}, **hinted}


def choice(kind: str, labels: Mapping[str, str], chosen: str | None) -> Block:
    options = {value: {"text": plain(label), "value": value} for value, label in labels.items()}
    initial = {"initial_option": options[chosen]} if chosen in options else {}
    return {"type": kind, "options": list(options.values()), **initial}


def date_picker(day: date | None) -> Block:
    return {"type": "datepicker", **({"initial_date": day.isoformat()} if day else {})}


def text_box(text: str | None, most: int, *, multiline: bool = False) -> Block:
    initial = {"initial_value": text[:most]} if text else {}
    return {"type": "plain_text_input", "max_length": most, "multiline": multiline, **initial}


def entered(view: Block) -> dict[str, Any]:
    states = {name: actions[name] for name, actions in view["state"]["values"].items()}
    return {
        name: state.get("selected_date") or (state.get("selected_option") or state).get("value")
        for name, state in states.items()
    }


def tidied(text: str | None) -> str:
    return storable(text or "").strip()
