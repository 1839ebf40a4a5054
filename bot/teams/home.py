"""This part's section of Home."""

from bot.parts import Kit
from bot.slack.blocks import Block, bold, button, buttons, heading, paragraph
from bot.teams import controls
from bot.teams.cards import listing_blocks
from bot.teams.grid import dates_of, grid_blocks
from graph.team_calendar import team_outlook
from hrms.leave.account import Account
from hrms.record import Sitting


def team_blocks(kit: Kit, sitting: Sitting, account: Account) -> list[Block]:
    if (outlook := team_outlook(sitting, account)) is None:
        return []
    blocks, offered = [heading("Who is out in your team")], []
    for week in outlook.weeks:
        blocks += listing_blocks(week, bold(str(week.title)))
    if calendar := outlook.calendar:
        blocks += [paragraph(bold("Your reports"), f" · {dates_of(calendar)}"), *grid_blocks(calendar)]
        offered.append(button("Team calendar", controls.SHOW_CALENDAR, "0"))
    if kit.settings.hrdesk_public_url:
        offered.append(button("Add to my calendar", controls.SHOW_LINKS, "links"))
    return [*blocks, buttons(*offered)] if offered else blocks
