"""The two modals: drawing each, and reading what was entered."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from bot.slack import controls
from bot.slack.blocks import Block, bold, paragraph, plain
from bot.slack.controls import Target
from bot.slack.incoming import storable
from bot.slack.request_cards import one_line
from graph.leave.actions import Amend, Decide
from graph.views import DraftView, RequestView
from hrms.calendars.days import Days, Part, dates_between

_MOST_REASON_CHARACTERS = 500
_MOST_DAYS = 366
_PARTS: dict[Part, str] = {"full": "Whole days", "am": "Mornings only", "pm": "Afternoons only"}


class FormErrors(Exception):
    def __init__(self, by_field: dict[str, str]) -> None:
        self.by_field = by_field


class _EditTarget(Target):
    shown: tuple[date, date, Part] | None = None


def edit_form(view: DraftView, channel: str | None) -> Block:
    draft = view.draft
    shown = _as_one_range(draft.days)
    first, last, part = shown or (None, None, "full")
    blocks = [
        _input("leave_type", "Leave type", _choice("static_select", view.choices, draft.leave_type)),
        _input("first", "First day", _date_picker(first)),
        _input(
            "last", "Last day", _date_picker(last), optional=True, hint="Leave it empty for a single day."
        ),
        _input("part", "Part of the day", _choice("radio_buttons", _PARTS, part)),
        _input(
            "reason", "Reason", _text_box(draft.reason), optional=True, hint="Whoever decides will see it."
        ),
    ]
    if shown and _every_day(*shown) != draft.days:
        kept = " These stay as they are unless you change the days below."
        blocks.insert(0, paragraph(bold(f"{view.when}."), kept))
    target = _EditTarget(request=draft.id, revision=draft.revision, channel=channel, shown=shown)
    return _modal(controls.EDIT_FORM, "Edit request", "Save", target, blocks)


def read_edit_form(view: Block) -> tuple[Target, Amend]:
    target, entered = _EditTarget.model_validate_json(view["private_metadata"]), _entered(view)
    first = date.fromisoformat(entered["first"])
    last = date.fromisoformat(entered["last"]) if entered["last"] else first
    if last < first:
        raise FormErrors({"last": "The last day can't be before the first."})
    if (last - first).days >= _MOST_DAYS:
        raise FormErrors({"last": f"One request can span {_MOST_DAYS} days at most."})
    chosen = (first, last, entered["part"])
    return target, Amend(
        revision=target.revision,
        leave_type=entered["leave_type"],
        days=None if chosen == target.shown else _every_day(*chosen),
        reason=_tidied(entered["reason"]),
    )


def deny_form(view: RequestView, channel: str | None) -> Block:
    blocks = [
        paragraph(bold(view.employee), f"\n{one_line(view)}"),
        _input("note", "Reason", _text_box(None), optional=True, hint=f"{view.employee} will see it."),
    ]
    target = Target(request=view.id, step=view.step, channel=channel)
    return _modal(controls.DENY_FORM, "Deny request", "Deny", target, blocks)


def read_deny_form(view: Block) -> tuple[Target, Decide]:
    target = Target.model_validate_json(view["private_metadata"])
    return target, Decide(step=target.step, verdict="denied", note=_tidied(_entered(view)["note"]) or None)


def _as_one_range(days: Days) -> tuple[date, date, Part] | None:
    parts = set(days.values())
    return (min(days), max(days), parts.pop() if len(parts) == 1 else "full") if days else None


def _every_day(first: date, last: date, part: Part) -> Days:
    return dict.fromkeys(dates_between(first, last), part)


def _tidied(text: str | None) -> str:
    return storable(text or "").strip()


def _entered(view: Block) -> dict[str, Any]:
    fields = {name: actions[name] for name, actions in view["state"]["values"].items()}
    return {
        name: field.get("selected_date") or (field.get("selected_option") or field).get("value")
        for name, field in fields.items()
    }


def _modal(callback_id: str, title: str, submit: str, target: Target, blocks: list[Block]) -> Block:
    return {
        "type": "modal",
        "callback_id": callback_id,
        "private_metadata": target.packed(),
        "title": plain(title),
        "submit": plain(submit),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def _input(
    name: str, label: str, element: Block, *, optional: bool = False, hint: str | None = None
) -> Block:
    block = {"type": "input", "block_id": name, "label": plain(label), "optional": optional}
    return {
        **block,
        "element": {**element, "action_id": name},
        **({"hint": plain(hint, 300)} if hint else {}),
    }


def _choice(kind: str, labels: Mapping[Any, str], chosen: str | None) -> Block:
    options = {value: {"text": plain(label), "value": value} for value, label in labels.items()}
    initial = {"initial_option": options[chosen]} if chosen in options else {}
    return {"type": kind, "options": list(options.values()), **initial}


def _date_picker(day: date | None) -> Block:
    return {"type": "datepicker", **({"initial_date": day.isoformat()} if day else {})}


def _text_box(text: str | None) -> Block:
    initial = {"initial_value": text[:_MOST_REASON_CHARACTERS]} if text else {}
    return {"type": "plain_text_input", "max_length": _MOST_REASON_CHARACTERS, **initial}
