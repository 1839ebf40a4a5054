"""How an answer about who is out looks."""

from bot.slack.blocks import Message, bold, bullets, say
from graph.whos_out import WhosOut


def whos_out_message(reply: WhosOut) -> Message:
    if not reply.absences:
        return say("Nobody in your team is away then.")
    return Message("Who is out", [bullets([bold(one.name), f": {one.spoken()}"] for one in reply.absences)])
