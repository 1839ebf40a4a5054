"""The nodes that answer a message which is not about booking or changing leave."""

from datetime import date

from graph import lookups, statements
from graph.askers import asker_for
from graph.leave.state import Run, State
from graph.reading.reading import Reading
from graph.replies import AboutOthers, Reply, SmallTalk
from graph.topics import Topic, remember, topic_of
from hrms.leave.account import Account
from hrms.record import Sitting


def look_up(state: State, runtime: Run) -> State:
    with runtime.context.services.record.open() as sitting:
        return {"reply": _looked_up(sitting, state["account"], state["reading"], runtime.context.said.text)}


def helpdesk(state: State, runtime: Run) -> State:
    turn = runtime.context
    with turn.services.record.open() as sitting:
        topic = topic_of(sitting, turn.actor) if state["reading"].continues else None
        earlier = topic.question if topic else None
        remember(sitting, turn.actor, Topic(question=earlier or turn.said.text))
        asker = asker_for(sitting, state["account"])
    return {"reply": turn.services.helpdesk.ask(turn.said.text, asker, earlier)}


def _looked_up(sitting: Sitting, account: Account, reading: Reading, text: str) -> Reply:
    match reading.intent:
        case "balance":
            reply = _about_the_balance(sitting, account, reading, text)
            remember(
                sitting, account.person.id, Topic(leave_type=reading.leave_type, explain=reading.explain)
            )
            return reply
        case "status":
            return lookups.requests(sitting, account)
        case "holidays":
            return lookups.holidays(account)
        case "human":
            return lookups.ticket_offer(sitting, account, text, is_urgent=reading.urgent)
        case "who_is_out":
            return AboutOthers()
        case _ if reading.answer or reading.thanks:
            return SmallTalk.NOTHING_OPEN if reading.answer else SmallTalk.THANKED
        case _:
            return lookups.help_for(account)


def _about_the_balance(sitting: Sitting, account: Account, reading: Reading, text: str) -> Reply:
    leave_type = statements.type_meant(account, reading.leave_type, text)
    if leave_type and reading.supposing and reading.days:
        return statements.supposing(sitting, account, leave_type, reading.days)
    if leave_type and reading.explain:
        return statements.explanation(account, leave_type)
    leaving = account.person.employments[-1].last_day
    if leave_type and "last day" in text.lower() and not reading.days and leaving < date.max:
        return statements.balance_by(account, leave_type, leaving, alone=bool(reading.leave_type))
    if leave_type and reading.days and account.today != max(reading.days):
        return statements.balance_by(account, leave_type, max(reading.days), alone=bool(reading.leave_type))
    return lookups.balances(account, reading.leave_type)
