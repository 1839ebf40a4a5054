"""What people asked and didn't get, grouped by meaning."""

from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from graph.entries import Entry, check_is_hr
from graph.helpdesk.planted import is_planted
from graph.questions import Unanswered, close_questions, scrub_again, unanswered
from handbook.audience import Asker
from handbook.library import Handbook
from handbook.likeness import Likeness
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


class Gaps:
    def __init__(self, record: Record, handbook: Handbook, *, has_model: bool) -> None:
        self._record = record
        self._handbook = handbook
        self._has_model = has_model  # a model may decline what the search finds, so a find proves nothing
        self._likeness = Likeness(handbook.embedder)
        self._source_for = lru_cache(MOST_WORDINGS)(self._search)

    def ranked(self) -> list[Gap]:
        with self._record.open() as sitting:
            scrub_again(sitting)
        return sorted(self._open(), key=lambda gap: (gap.times, gap.last_day), reverse=True)

    def dismiss(self, editor: Person, wording: str) -> None:
        """The whole of the gap that has that wording."""
        wordings = _beside(wording, self._open())
        with self._record.open() as sitting:
            check_is_hr(sitting, editor)
            if not wordings:
                return
            close_questions(sitting, wordings)
            version = policy_history(sitting).latest.number
            receipts.issue(sitting, "published", policy_version=version, actor_id=editor.id, act="dismissed")

    def close(self, entry: Entry, written_for: str | None) -> None:
        """The gap that the entry was written for, and every other question that now gets it."""
        questions = self._kept()
        closed = [question for question, path in self._sources(questions).items() if path == entry.citation]
        if written_for:  # among all that are kept: the entry has just answered some of them
            closed += _beside(written_for, self._grouped(questions))
        with self._record.open() as sitting:
            close_questions(sitting, closed)

    def _open(self) -> list[Gap]:
        questions = self._kept()
        covered = {} if self._has_model else self._sources([one for one in questions if one.declined])
        checked = (replace(one, declined=0) if covered.get(one.question) else one for one in questions)
        return self._grouped([one for one in checked if one.times])

    def _kept(self) -> list[Unanswered]:
        with self._record.open() as sitting:
            return unanswered(sitting, MOST_WORDINGS)

    def _grouped(self, questions: list[Unanswered]) -> list[Gap]:
        groups = self._likeness.grouped([one.question for one in questions], [one.times for one in questions])
        return [_gap([questions[position] for position in group]) for group in groups]

    def _sources(self, questions: list[Unanswered]) -> dict[str, str | None]:
        """What answers each now. Where its asker worked is not kept, so it must be open to everyone."""
        with self._record.open() as sitting:
            anyone = Asker(policy_history(sitting).company_today(sitting.now))
        edition = self._handbook.edition()
        return {one.question: self._source_for(one.question, anyone, edition) for one in questions}

    def _search(self, question: str, asker: Asker, _edition: object) -> str | None:
        """The edition is for the cache."""
        hits = (hit for hit in self._handbook.search(question, asker) or [] if not is_planted(hit.passage))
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
