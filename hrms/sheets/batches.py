"""What an import changed, and replacing facts by their key."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Table, select

from hrms.batches import Batch, Values


@dataclass(frozen=True)
class Summary:
    added: int
    changed: int
    unchanged: int
    cancelled: tuple[str, ...] = ()  # ids of requests, which have no voided row to show it
    notes: tuple[str, ...] = ()  # how the file was read, where that is worth a look


def correct(batch: Batch, table: Table, key: Sequence[str], facts: Sequence[Values]) -> Summary:
    """Each fact takes the place of the standing one with the same key, if that says something else."""
    rows = batch.sitting.db.execute(select(table).where(table.c.voided_in.is_(None))).mappings()
    standing = {tuple(row[name] for name in key): row for row in rows}
    pairs = [(fact, standing.get(tuple(fact[name] for name in key))) for fact in facts]
    added = [fact for fact, old in pairs if old is None]
    changed = [(fact, old) for fact, old in pairs if old and any(old[name] != fact[name] for name in fact)]
    batch.void(table, [old["id"] for _, old in changed])
    batch.record(table, added + [fact for fact, _ in changed])
    return Summary(len(added), len(changed), len(facts) - len(added) - len(changed))
