"""What this part adds to the bot."""

from bot.parts import Kit, Part


def part(kit: Kit) -> Part:
    return Part()
