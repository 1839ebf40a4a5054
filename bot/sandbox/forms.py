"""A modal's fields. An entry is the typed text, an ISO date or an option's value; None when empty."""

from collections.abc import Mapping

from bot.sandbox.installation import Json
from bot.sandbox.shapes import is_iso_date
from bot.sandbox.snapshots import View

Entries = Mapping[str, str | None]

MAX_INPUT_CHARACTERS = 3000


def label_of(block: Json) -> str:
    return str(block["label"]["text"])


def entries_by_label(modal: View, values: Entries) -> Entries:
    """From what a person sees, labels and option texts, to block ids and option values."""
    blocks = {label_of(block): block for block in modal.inputs}
    if unknown := values.keys() - blocks.keys():
        raise LookupError(f"The modal has no field {sorted(unknown)}, only {list(blocks)}.")
    return {blocks[label]["block_id"]: _entry(blocks[label], value) for label, value in values.items()}


def problems(modal: View, entries: Entries) -> dict[str, str]:
    """What Slack's client objects to before it sends anything, by block id."""
    found = {block["block_id"]: _problem(block, _current(block, entries)) for block in modal.inputs}
    return {block_id: problem for block_id, problem in found.items() if problem}


def with_state(view: View, entries: Entries) -> Json:
    values = {
        block["block_id"]: {block["element"]["action_id"]: _state(block["element"], _current(block, entries))}
        for block in view.inputs
    }
    return view.wire | {"state": {"values": values}}


def _entry(block: Json, shown: str | None) -> str | None:
    options = {option["text"]["text"]: option["value"] for option in block["element"].get("options", [])}
    if options and shown and shown not in options:
        raise LookupError(f"{label_of(block)!r} has no option {shown!r}, only {list(options)}.")
    return options[shown] if options and shown else shown


def _current(block: Json, entries: Entries) -> str | None:
    field = block["element"]
    chosen = field.get("initial_option", {}).get("value")
    initial = chosen or field.get("initial_date") or field.get("initial_value")
    return entries.get(block["block_id"], initial) or None


def _problem(block: Json, entry: str | None) -> str | None:
    field = block["element"]
    if entry is None:
        return None if block.get("optional") else "Please complete this required field."
    if field["type"] == "datepicker" and not is_iso_date(entry):
        return "Please enter a valid date."
    if len(entry) < field.get("min_length", 0):
        return f"Please enter at least {field['min_length']} characters."
    if len(entry) > (longest := field.get("max_length", MAX_INPUT_CHARACTERS)):
        return f"Please enter no more than {longest} characters."
    return None


def _state(field: Json, entry: str | None) -> Json:
    if "options" in field:
        option = next((option for option in field["options"] if option["value"] == entry), None)
        return {"type": field["type"], "selected_option": option}
    return {"type": field["type"], "selected_date" if field["type"] == "datepicker" else "value": entry}
