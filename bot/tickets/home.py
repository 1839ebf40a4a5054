"""This part's section of Home."""

from bot.parts import Kit
from bot.slack.blocks import Block, heading, small_print
from bot.tickets.cards import ticket_rows
from graph.tickets import my_tickets, tickets_for_hr
from hrms.leave.account import Account
from hrms.record import Sitting

_MOST_ROWS = 5
_MOST_OWN_BESIDE_OTHERS = 2


def ticket_blocks(kit: Kit, sitting: Sitting, account: Account) -> list[Block]:
    own = my_tickets(sitting, account, _MOST_ROWS, closed_too=False)
    for_hr = tickets_for_hr(sitting, account, _MOST_ROWS - min(own.total, _MOST_OWN_BESIDE_OTHERS))
    shown = own.tickets[: _MOST_ROWS - len(for_hr.tickets)]
    if not (rows := [*ticket_rows(shown, "asker"), *ticket_rows(for_hr.tickets, "hr")]):
        return []
    more = own.total + for_hr.total - len(shown) - len(for_hr.tickets)
    return [
        heading("Open tickets"),
        *rows,
        *([small_print(f"and {more:,} more: /hr tickets")] if more else []),
    ]
