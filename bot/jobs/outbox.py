"""Handing each unannounced receipt to the part that tells people of it."""

from collections.abc import Callable, Sequence

from bot.jobs.kinds import Announce
from bot.parts import Kit, Part
from hrms.receipts import Receipt, mark_announced, receipt_by_id


def outbox(kit: Kit, parts: Sequence[Part], about_leave: Callable[[Receipt], bool]) -> Part:
    """`about_leave` gets the kinds that no part has named."""
    tellers = {kind: tell for part in parts for kind, tell in part.receipts.items()}

    def announce(job: Announce) -> None:
        with kit.record.open() as sitting:
            receipt = receipt_by_id(sitting, job.receipt_id)
        if not receipt.announced and tellers.get(receipt.kind, about_leave)(receipt):
            with kit.record.open() as sitting:
                mark_announced(sitting, receipt)

    return Part(jobs={Announce: announce}, sweeps=[kit.announce])
