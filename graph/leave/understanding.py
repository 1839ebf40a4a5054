"""The nodes that read a message, and answer it when it is not a request for leave."""

from graph import lookups
from graph.leave.actions import Amend, Confirm, Discard, DraftAction
from graph.leave.drafts import Draft, open_draft_of
from graph.leave.state import Run, State, holding
from graph.reading.reading import OpenDraft, Reading, Writer
from graph.replies import ForDraft, SmallTalk
from hrms.leave.account import Account, load_account


def understand(state: State, runtime: Run) -> State:
    turn = runtime.context
    with turn.services.record.open() as sitting:
        account, under_way = load_account(sitting, turn.actor), open_draft_of(sitting, turn.actor)
    reading = turn.services.reader.read(turn.text, _writer(account, under_way))
    if under_way and (action := _meant_for(under_way, reading)):
        return {"reply": ForDraft(under_way.id, action)}
    if reading.intent != "book":
        return {"reading": reading, "account": account}
    only_type, *others = account.policy.leave_types
    draft = Draft(
        id=turn.request_id,
        person_id=turn.actor,
        cause=turn.cause,
        leave_type=reading.leave_type or (None if others or reading.unknown_type else only_type),
        days=reading.days,
        doubt=reading.doubt,
        gap=reading.gap,
        unknown_type=reading.unknown_type,
        reason=reading.reason,
    )
    return {**holding(draft), "account": account}


def look_up(state: State, runtime: Run) -> State:
    reading, account = state["reading"], state["account"]
    with runtime.context.services.record.open() as sitting:
        match reading.intent:
            case "balance":
                return {"reply": lookups.balances(account, reading.leave_type)}
            case "status" | "cancel" | "change":
                return {
                    "reply": lookups.requests(sitting, account, wanted_to_change=reading.intent != "status")
                }
            case "holidays":
                return {"reply": lookups.holidays(account)}
            case "human" | "who_is_out":
                return {"reply": lookups.ask_hr(sitting, account, about_others=reading.intent != "human")}
            case _ if reading.answer or reading.thanks:
                return {"reply": SmallTalk.NOTHING_OPEN if reading.answer else SmallTalk.THANKED}
            case _:
                return {"reply": lookups.help_for(account)}


def helpdesk(state: State, runtime: Run) -> State:
    return {"reply": runtime.context.services.helpdesk.ask(runtime.context.text)}


def _writer(account: Account, under_way: Draft | None) -> Writer:
    terms = account.person.terms_on(account.today)
    date_order = account.policy.date_order_at(terms.location)
    draft = _as_open(under_way) if under_way else None
    return Writer(account.today, date_order, account.policy.type_names, terms.week.weekdays, draft)


def _as_open(draft: Draft) -> OpenDraft:
    return OpenDraft(draft.leave_type, draft.days, bool(draft.doubt), draft.gap)


def _meant_for(draft: Draft, reading: Reading) -> DraftAction | None:
    if reading.answer == "no":
        return Discard(revision=draft.revision)
    if reading.answer == "yes":
        # Where there is nothing to confirm yet, an empty amendment shows what is still needed.
        return Confirm(revision=draft.revision) if draft.waits_at == "confirm" else Amend()
    if reading.remark == "keep" and draft.days:
        return Amend(days=draft.days)
    if reading.remark:
        return Amend(disputed=reading.remark == "wrong")
    if reading.intent == "book" and (reading.follow_up or _fills_in(draft, reading)):
        return Amend(
            leave_type=reading.leave_type,
            unknown_type=reading.unknown_type,
            days=reading.days or None,
            doubt=reading.doubt,
            gap=reading.gap,
            reason=reading.reason,
        )
    return None


def _fills_in(draft: Draft, reading: Reading) -> bool:
    """A full request inherits no type, as the draft may be long abandoned, and no reason if they differ."""
    same_type = draft.leave_type in (None, reading.leave_type)
    same_days = not draft.days or (not reading.doubt and reading.days in ({}, draft.days))
    return not draft.is_complete and same_type and same_days
