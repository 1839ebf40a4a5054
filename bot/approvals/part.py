"""What keeps requests moving."""

import uuid

from bot.jobs.announcing import Announcer
from bot.jobs.kinds import Advance
from bot.parts import Kit, Part
from graph.due import Watch
from hrms.leave.reminders import remind_of_open_sickness


def part(kit: Kit, announcer: Announcer) -> Part:
    def remind() -> None:
        with kit.record.open() as sitting:
            remind_of_open_sickness(sitting)

    def move_on() -> None:
        with kit.record.open() as sitting:
            due = Watch().due(sitting)
        for request_id, action in due:
            kit.queue.add(Advance(key=f"due:{uuid.uuid4()}", request_id=request_id, action=action))

    return Part(sweeps=[remind, move_on])
