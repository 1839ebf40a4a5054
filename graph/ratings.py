"""What people thought of an answer. It shows where the handbook falls short, and names nobody."""

import hashlib

from sqlalchemy import delete, insert

from graph.tables import ratings
from hrms.record import Sitting


def rate(sitting: Sitting, answer_id: str, question: str, *, helpful: bool) -> None:
    """A second verdict on one answer replaces the first."""
    key = hashlib.sha256(answer_id.encode()).hexdigest()[:32]
    sitting.db.execute(delete(ratings).where(ratings.c.id == key))
    row = {"id": key, "day": sitting.now.date(), "question": question, "helpful": helpful}
    sitting.db.execute(insert(ratings), row)
