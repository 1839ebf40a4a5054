"""This part's section of Home."""

from bot.parts import Kit
from bot.slack.blocks import Block
from hrms.leave.account import Account
from hrms.record import Sitting


def ticket_blocks(kit: Kit, sitting: Sitting, account: Account) -> list[Block]:
    return []
