"""The two modals about a request: drawing each, and reading what was entered."""

import re
from datetime import date
from fractions import Fraction

from bot.slack import controls
from bot.slack.blocks import Block, bold, paragraph
from bot.slack.controls import Target
from bot.slack.fields import FormErrors, choice, date_picker, entered, field, modal, text_box, tidied
from bot.slack.request_cards import one_line
from graph.leave.actions import Amend, Decide
from graph.views import DraftView, RequestView
from hrms.calendars.days import Days, Part, dates_between
from hrms.wording import figure

_MOST_REASON_CHARACTERS = 500
_MOST_DAYS = 366
_PARTS = {"full": "Whole days", "am": "Mornings only", "pm": "Afternoons only"}
_HOURS = re.compile(r"(?P<hours>\d{1,2}(?:[.,]\d{1,2})?)(?::(?P<minutes>[0-5]\d))? ?(?:h|hours?)?", re.ASCII)


class _EditTarget(Target):
    shown: tuple[date, date, Part] | None = None


def edit_form(view: DraftView, channel: str | None) -> Block:
    draft = view.draft
    shown = _as_one_range(draft.days)
    first, last, part = shown or (None, None, "full")
    blocks = [
        field("leave_type", "Leave type", choice("static_select", view.choices, draft.leave_type)),
        field("first", "First day", date_picker(first)),
        field("last", "Last day", date_picker(last), optional=True, hint="Leave it empty for a single day."),
        field(
            "part",
            "Part of the day",
            choice("radio_buttons", _PARTS, part if isinstance(part, str) else "full"),
        ),
    ]
    if view.takes_hours:
        hours = text_box(figure(Fraction(part, 60)) if isinstance(part, int) else None, 12)
        blocks.append(field("hours", "Or hours on each day", hours, optional=True, hint="Such as 2 or 1.5."))
    if view.takes_a_reason:
        reason = text_box(draft.reason, _MOST_REASON_CHARACTERS)
        blocks.append(field("reason", "Reason", reason, optional=True, hint="Whoever decides will see it."))
    if shown and _every_day(*shown) != draft.days:
        kept = " These stay as they are unless you change the days below."
        blocks.insert(0, paragraph(bold(f"{view.when}."), kept))
    target = _EditTarget(request=draft.id, revision=draft.revision, channel=channel, shown=shown)
    return modal(controls.EDIT_FORM, "Edit request", "Save", target.packed(), blocks)


def read_edit_form(view: Block) -> tuple[Target, Amend]:
    target, values = _EditTarget.model_validate_json(view["private_metadata"]), entered(view)
    first = date.fromisoformat(values["first"])
    last = date.fromisoformat(values["last"]) if values["last"] else first
    if last < first:
        raise FormErrors({"last": "The last day can't be before the first."})
    if (last - first).days >= _MOST_DAYS:
        raise FormErrors({"last": f"One request can span {_MOST_DAYS} days at most."})
    chosen = (first, last, _minutes(hours) if (hours := tidied(values.get("hours"))) else values["part"])
    return target, Amend(
        revision=target.revision,
        leave_type=values["leave_type"],
        days=None if chosen == target.shown else _every_day(*chosen),
        reason=tidied(values["reason"]) if "reason" in values else None,
    )


def deny_form(view: RequestView, channel: str | None) -> Block:
    note = text_box(None, _MOST_REASON_CHARACTERS)
    blocks = [
        paragraph(bold(view.employee), f"\n{one_line(view)}"),
        field("note", "Reason", note, optional=True, hint=f"{view.employee} will see it."),
    ]
    target = Target(request=view.id, step=view.step, channel=channel)
    return modal(controls.DENY_FORM, "Deny request", "Deny", target.packed(), blocks)


def read_deny_form(view: Block) -> tuple[Target, Decide]:
    target = Target.model_validate_json(view["private_metadata"])
    return target, Decide(step=target.step, verdict="denied", note=tidied(entered(view)["note"]) or None)


def _minutes(text: str) -> int:
    written = _HOURS.fullmatch(text.lower())
    hours = Fraction(written["hours"].replace(",", ".")) if written else 0
    minutes = round(hours * 60) + int(written["minutes"] or 0) if written else 0
    if not 0 < minutes <= 24 * 60:
        raise FormErrors({"hours": "Write the hours of one day, such as 2, 1.5 or 1:30, or leave it empty."})
    return minutes


def _as_one_range(days: Days) -> tuple[date, date, Part] | None:
    parts = set(days.values())
    return (min(days), max(days), parts.pop() if len(parts) == 1 else "full") if days else None


def _every_day(first: date, last: date, part: Part) -> Days:
    return dict.fromkeys(dates_between(first, last), part)
