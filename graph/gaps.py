"""What people asked and didn't get, grouped by meaning."""

from dataclasses import dataclass, replace
from datetime import date

from graph.entries import Entry, check_is_hr
from graph.helpdesk.planted import is_planted
from graph.questions import Unanswered, close_questions, scrub_again, unanswered
from handbook.audience import Asker
from handbook.library import Handbook
from handbook.likeness import grouped
from hrms import receipts
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Record

MOST_WORDINGS = 500  # each is searched for and embedded


@dataclass(frozen=True)
class Gap:
    wordings: list[str]  # the most typical first
    declined: int
    unhelpful: int
    last_day: date

    @property
    def times(self) -> int:
        return self.declined + self.unhelpful


@dataclass(frozen=True)
class Gaps:
    record: Record
    handbook: Handbook
    has_model: bool  # a model may decline what the search finds, so a find then proves nothing

    def ranked(self) -> list[Gap]:
        with self.record.open() as sitting:
            scrub_again(sitting)
        return sorted(self._gaps(), key=lambda gap: (gap.times, gap.last_day), reverse=True)

    def dismiss(self, editor: Person, wording: str) -> None:
        """The whole of the gap that has that wording."""
        check_is_hr(editor)
        if not (wordings := _beside(wording, self._gaps())):
            return
        with self.record.open() as sitting:
            close_questions(sitting, wordings)
            version = policy_history(sitting).latest.number
            receipts.issue(sitting, "published", policy_version=version, actor_id=editor.id, act="dismissed")

    def close(self, entry: Entry, written_for: str | None) -> None:
        """The gap that the entry was written for, and every other question that now gets it."""
        questions, anyone = self._kept()
        closed = [one.question for one in questions if self._source_for(one, anyone) == entry.citation]
        if written_for:  # among all that are kept: the entry has just hidden some of them from `_gaps`
            closed += _beside(written_for, self._grouped(questions))
        with self.record.open() as sitting:
            close_questions(sitting, closed)

    def _gaps(self) -> list[Gap]:
        questions, anyone = self._kept()
        checked = (replace(one, declined=0) if self._is_covered(one, anyone) else one for one in questions)
        return self._grouped([one for one in checked if one.times])

    def _grouped(self, questions: list[Unanswered]) -> list[Gap]:
        wordings, weights = [one.question for one in questions], [one.times for one in questions]
        groups = grouped(wordings, weights, self.handbook.embedder)
        return [_gap([questions[position] for position in group]) for group in groups]

    def _kept(self) -> tuple[list[Unanswered], Asker]:
        """Where the asker worked is not kept, so only what everyone is shown can close a question."""
        with self.record.open() as sitting:
            return unanswered(sitting, MOST_WORDINGS), Asker(
                policy_history(sitting).company_today(sitting.now)
            )

    def _is_covered(self, asked: Unanswered, asker: Asker) -> bool:
        return bool(asked.declined and not self.has_model and self._source_for(asked, asker))

    def _source_for(self, asked: Unanswered, asker: Asker) -> str | None:
        hits = (
            hit for hit in self.handbook.search(asked.question, asker) or [] if not is_planted(hit.passage)
        )
        best = next(hits, None)
        return best.passage.path if best and best.answers else None


def _beside(wording: str, gaps: list[Gap]) -> list[str]:
    return next((gap.wordings for gap in gaps if wording in gap.wordings), [])


def _gap(questions: list[Unanswered]) -> Gap:
    return Gap(
        [one.question for one in questions],
        declined=sum(one.declined for one in questions),
        unhelpful=sum(one.unhelpful for one in questions),
        last_day=max(one.last_day for one in questions),
    )
