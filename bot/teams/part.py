"""What this part adds to the bot."""

from functools import partial

from bot.jobs.kinds import Command
from bot.parts import Kit, Part, SlashCommand
from bot.slack.blocks import Message
from bot.teams.cards import whos_out_message
from graph.whos_out import who_is_out
from hrms.leave.account import load_account
from hrms.people.person import Person


def part(kit: Kit) -> Part:
    return Part(commands={"out": SlashCommand(partial(_out, kit), "see who is out")})


def _out(kit: Kit, job: Command, person: Person) -> Message:
    with kit.record.open() as sitting:
        return whos_out_message(who_is_out(sitting, load_account(sitting, person.id), {}, (), job.rest))
