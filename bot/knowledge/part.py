"""What this part adds to the bot."""

from bot.knowledge.browsing import Browsing, Rate, ReadSection
from bot.parts import Kit, Part


def part(kit: Kit) -> Part:
    browsing = Browsing(kit)
    return Part(browsing.listen, jobs={ReadSection: browsing.read_section, Rate: browsing.rate})
