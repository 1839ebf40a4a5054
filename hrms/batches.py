"""Writes that belong together and can be undone together: one import, or one act of HR's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Table, bindparam, insert, select, update

from hrms.record import Sitting
from hrms.tables import batches

Values = Mapping[str, object]


@dataclass(frozen=True)
class Batch:
    """It exists only once something is written in it."""

    sitting: Sitting
    kind: str
    actor_id: int | None = None  # None: whoever has the command line
    reason: str | None = None

    @cached_property
    def id(self) -> int:
        row = {
            "kind": self.kind,
            "recorded_at": self.sitting.now,
            "actor_id": self.actor_id,
            "reason": self.reason,
        }
        number: int = self.sitting.db.execute(insert(batches).returning(batches.c.id), row).scalar_one()
        return number

    def record(self, table: Table, facts: Sequence[Values]) -> None:
        if facts:
            self.sitting.db.execute(insert(table), [{**fact, "recorded_in": self.id} for fact in facts])

    def void(self, table: Table, fact_ids: Sequence[int]) -> None:
        if fact_ids:
            voiding = update(table).where(table.c.id == bindparam("fact_id")).values(voided_in=self.id)
            self.sitting.db.execute(voiding, [{"fact_id": fact_id} for fact_id in fact_ids])


def reason_for(sitting: Sitting, batch_id: int | None) -> str | None:
    reason: str | None = sitting.db.scalar(select(batches.c.reason).where(batches.c.id == batch_id))
    return reason
