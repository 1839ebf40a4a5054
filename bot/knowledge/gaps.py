"""/hr gaps."""

from dataclasses import dataclass
from typing import Literal

from bot.jobs.kinds import Command
from bot.knowledge import controls
from bot.knowledge.editing import Pressed
from bot.slack.blocks import (
    Block,
    Message,
    bold,
    button,
    buttons,
    capped,
    confirmation,
    footnote,
    paragraph,
    say,
    small_print,
)
from graph.gaps import Gap, Gaps
from graph.questions import TEXT_KEPT_DAYS
from handbook.errors import HandbookError
from handbook.passages import clip
from hrms.people.person import Person
from hrms.wording import counted, spoken_day

_MOST_GAPS = 10
_MOST_OTHER_WORDINGS = 3
_MOST_IN_ANOTHER_WORDING = 100


class Dismiss(Pressed):
    kind: Literal["dismiss_gap"] = "dismiss_gap"


@dataclass(frozen=True)
class GapList:
    gaps: Gaps

    def listed(self, _: Command, __: Person) -> Message:
        try:
            return gap_list(self.gaps.ranked())
        except HandbookError as error:
            return say(f"I can't work out the gaps just now. {error}")

    def dismiss(self, editor: Person, wording: str) -> Message:
        self.gaps.dismiss(editor, wording)
        return say("That gap is off the list. It comes back if someone asks again.")


def gap_list(gaps: list[Gap]) -> Message:
    if not gaps:
        return say(f"No gaps: nothing from the last {TEXT_KEPT_DAYS} days is waiting for an answer.")
    title = "What people asked and didn't get"
    shown, more = capped(gaps, _MOST_GAPS)
    blocks = [
        paragraph(bold(title), f" in the last {TEXT_KEPT_DAYS} days"),
        *(block for gap in shown for block in _gap(gap)),
        *footnote(more and f"{more}. They move up as you answer or dismiss these."),
    ]
    return Message(title, blocks)


def _gap(gap: Gap) -> list[Block]:
    typical, distinct = gap.wordings[0], {one.casefold().rstrip("?"): one for one in gap.wordings}
    others = [*distinct.values()][1:]
    shown, more = capped([f"“{clip(one, _MOST_IN_ANOTHER_WORDING)}”" for one in others], _MOST_OTHER_WORDINGS)
    also = f"\nAlso: {', '.join(filter(None, [*shown, more]))}" if shown else ""
    sure = confirmation("Dismiss this gap?", "Its questions are erased, without an answer.", "Dismiss")
    return [
        paragraph(bold(typical), also),
        small_print(_counts(gap)),
        buttons(
            button("Answer it", controls.ANSWER_GAP, typical),
            button("Dismiss", controls.DISMISS_GAP, typical, confirm=sure),
        ),
    ]


def _counts(gap: Gap) -> str:
    outcomes = {"Declined": gap.declined, "Marked not helpful": gap.unhelpful}
    counts = [f"{outcome} {counted(times, 'time')}" for outcome, times in outcomes.items() if times]
    return " · ".join([*counts, f"Last on {spoken_day(gap.last_day)}"])
