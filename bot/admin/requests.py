"""HR's view of requests: those that are stuck, a person's, and the receipts of one."""

from bot.admin.listings import Listing, Shown
from bot.parts import Kit
from bot.slack.blocks import Block, bold, bullets, capped, footnote, paragraph, row, small_print
from bot.slack.text import mentions_in, plain_text
from hrms.approvals.stuck import WHY, Stuck, count_stuck, stuck_requests
from hrms.errors import RecordError
from hrms.leave.account import Account, load_account
from hrms.leave.history import history_of
from hrms.leave.interventions import request_named
from hrms.leave.outcomes import described, request_rows
from hrms.people.directory import person_by_email
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.wording import listed, spoken_day

_MOST_LISTED = 20
_MOST_RECEIPTS = 40
_LONGEST_NAME = 254
_HOW = "Name a request, as in /hr receipts L-12, or a person by mention or e-mail address to list theirs."


def _stuck(_: Kit, sitting: Sitting, __: Person, ___: str) -> Shown:
    total = count_stuck(sitting)
    shown, more = capped(stuck_requests(sitting, _MOST_LISTED), _MOST_LISTED, total)
    blocks = [*map(_stuck_row, shown), *footnote(more)] or [paragraph("No request is stuck.")]
    return Shown(blocks, {"count": total})


def _stuck_row(stuck: Stuck) -> Block:
    holders = f" With {listed(stuck.holders, 'or')}." if stuck.holders else ""
    text = f"{stuck.reference} · {stuck.employee}, from {spoken_day(stuck.first_day)}"
    why = WHY[stuck.why]
    return row(f"{text}\n{why[0].upper()}{why[1:]}.{holders}", RECEIPTS.button("Receipts", stuck.reference))


def _receipts(kit: Kit, sitting: Sitting, _: Person, about: str) -> Shown:
    name = plain_text(about)[:_LONGEST_NAME]
    if not name:
        raise RecordError(_HOW)
    if "@" not in name:
        return _of_a_request(sitting, f"L-{name}" if name.isdecimal() else name)
    users = mentions_in(about)
    person = kit.identity.person_for(users[0]) if users else person_by_email(sitting, name)
    if not isinstance(person, Person):
        raise RecordError("I can't find them in the HR directory. Try their e-mail address on record.")
    return _of_a_person(load_account(sitting, person.id))


def _of_a_request(sitting: Sitting, reference: str) -> Shown:
    found = request_named(sitting, reference)
    account = load_account(sitting, found.person_id)
    request, zone = account.request(found.id) or found, account.policy.zone
    history = [(at.astimezone(zone), text) for at, text in history_of(sitting, account, request)]
    lines = [(bold(f"{spoken_day(at)}, {at:%H:%M}"), f"  {text}") for at, text in history[-_MOST_RECEIPTS:]]
    earlier = len(history) - len(lines)
    notes = f"Times are in {zone}." + (f" The receipts export has {earlier:,} earlier." if earlier else "")
    what = f"{request.reference}, a cancellation" if request.is_cancellation else described(account, request)
    blocks = [
        paragraph(bold(account.person.name), f"\n{what}. It is {request.status}."),
        bullets(lines),
        small_print(notes),
    ]
    return Shown(blocks, {"request": request.reference})


def _of_a_person(account: Account) -> Shown:
    shown, more = capped(request_rows(account)[::-1], _MOST_LISTED)
    rows = [
        row(
            f"{reference} · {what} · {status}\n{' · '.join(filter(None, facts))}",
            RECEIPTS.button("Receipts", reference),
        )
        for reference, status, what, *facts in shown
    ]
    title = paragraph(bold(account.person.name), "" if rows else " has no leave on record.")
    return Shown([title, *rows, *footnote(more)], {"person": account.person.id})


STUCK = Listing("stuck", "Stuck requests", "see the requests that are stuck", "hr", _stuck)
RECEIPTS: Listing = Listing("receipts", "Receipts", "read a request's receipts", "hr", _receipts)
