"""One import's writes. The batch exists only once something is written in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Table, bindparam, insert, select, update

from hrms.record import Sitting
from hrms.tables import batches

Values = Mapping[str, object]


@dataclass(frozen=True)
class Summary:
    added: int
    changed: int
    unchanged: int
    cancelled: tuple[str, ...] = ()  # ids of requests, which have no voided row to show it
    notes: tuple[str, ...] = ()  # how the file was read, where that is worth a look


@dataclass(frozen=True)
class Batch:
    sitting: Sitting
    kind: str

    @cached_property
    def id(self) -> int:
        row = {"kind": self.kind, "recorded_at": self.sitting.now}
        number: int = self.sitting.db.execute(insert(batches).returning(batches.c.id), row).scalar_one()
        return number

    def record(self, table: Table, facts: Sequence[Values]) -> None:
        if facts:
            self.sitting.db.execute(insert(table), [{**fact, "recorded_in": self.id} for fact in facts])

    def void(self, table: Table, fact_ids: Sequence[int]) -> None:
        if fact_ids:
            voiding = update(table).where(table.c.id == bindparam("fact_id")).values(voided_in=self.id)
            self.sitting.db.execute(voiding, [{"fact_id": fact_id} for fact_id in fact_ids])

    def correct(self, table: Table, key: Sequence[str], facts: Sequence[Values]) -> Summary:
        """Each fact takes the place of the standing one with the same key, if that says something else."""
        rows = self.sitting.db.execute(select(table).where(table.c.voided_in.is_(None))).mappings()
        standing = {tuple(row[name] for name in key): row for row in rows}
        pairs = [(fact, standing.get(tuple(fact[name] for name in key))) for fact in facts]
        added = [fact for fact, old in pairs if old is None]
        changed = [
            (fact, old) for fact, old in pairs if old and any(old[name] != fact[name] for name in fact)
        ]
        self.void(table, [old["id"] for _, old in changed])
        self.record(table, added + [fact for fact, _ in changed])
        return Summary(len(added), len(changed), len(facts) - len(added) - len(changed))
