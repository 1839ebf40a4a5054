"""What an approver asked the employee, and the answer. Receipts hold only a question's number."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, insert, select, update

from hrms.approvals.tables import askings, questions
from hrms.leave.requests import Request
from hrms.record import Sitting

MOST_CHARACTERS = 1000


class Question(NamedTuple):
    number: int
    id: str
    request_id: str
    step: int
    asker_id: int
    text: str
    asked_at: datetime
    reminded_at: datetime | None
    answer: str | None

    def is_open(self, request: Request) -> bool:
        """Once its step is decided without an answer, nobody is waiting for one."""
        return self.answer is None and request.awaits_decision and self.step == request.step


def add_question(sitting: Sitting, key: str, request: Request, asker_id: int, text: str) -> int:
    row = {"id": key, "request_id": request.id, "step": request.step, "asker_id": asker_id}
    adding = insert(questions).values(text=text[:MOST_CHARACTERS], asked_at=sitting.now, **row)
    return int(sitting.db.execute(adding.returning(questions.c.number)).scalar_one())


def add_answer(sitting: Sitting, number: int, text: str) -> None:
    sitting.db.execute(
        update(questions).where(questions.c.number == number).values(answer=text[:MOST_CHARACTERS])
    )


def mark_question_reminded(sitting: Sitting, number: int) -> bool:
    """False if another process got there first, or it has been answered."""
    is_open = questions.c.reminded_at.is_(None) & questions.c.answer.is_(None)
    marking = update(questions).where(questions.c.number == number, is_open)
    return bool(sitting.db.execute(marking.values(reminded_at=sitting.now)).rowcount)


def questions_about(sitting: Sitting, request_id: str) -> list[Question]:
    return _load(sitting, questions.c.request_id == request_id)


def unanswered_questions(sitting: Sitting) -> list[Question]:
    """About requests that someone still has."""
    return _load(
        sitting, questions.c.answer.is_(None), questions.c.request_id.in_(select(askings.c.request_id))
    )


def _load(sitting: Sitting, *conditions: ColumnElement[bool]) -> list[Question]:
    rows = sitting.db.execute(select(questions).where(*conditions).order_by(questions.c.number))
    return [Question(**row) for row in rows.mappings()]
