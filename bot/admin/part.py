"""What this part adds to the bot."""

from bot.admin.reindexing import Reindex, Reindexing
from bot.parts import Kit, Part, SlashCommand


def part(kit: Kit) -> Part:
    reindexing = Reindexing(kit)
    return Part(
        jobs={Reindex: reindexing.reindex},
        commands={"reindex": SlashCommand(reindexing.begin, "reindex the handbook", "operators")},
    )
