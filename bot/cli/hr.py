"""`hrdesk hr`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict, Unpack

import click

from bot.cli.accounts import balance_line, changed_requests, request_table, sickness_passed_on
from bot.cli.naming import account_named, amount_named, days_named, part_named, person_named, type_named
from bot.cli.opening import open_record
from bot.cli.options import DRY_RUN, iso_day
from bot.cli.terminal import say, typed
from bot.settings import load_settings
from hrms.batches import Batch
from hrms.calendars.days import Days, Half, dates_between
from hrms.leave import interventions, sickness
from hrms.leave.account import Account, load_account
from hrms.leave.writes import locked_in
from hrms.wording import measured, spoken_day

_EMAIL = click.argument("email", type=typed)
_TYPE = click.argument("leave_type", metavar="TYPE")
_REFERENCE = click.argument("reference", type=typed)
_AMOUNT = click.argument("amount", metavar="AMOUNT", nargs=-1, required=True)
_ON = click.option(
    "--on", type=iso_day, metavar="DATE", help="The day that it counts from.  [default: today]"
)
_HALF = click.option("--half", type=click.Choice(["am", "pm"]), help="Only that half of each day.")
# So that -1.5 is an amount and not an option, and "-4 hours" holds no -h.
_TAKES_NEGATIVES = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


class _Terms(TypedDict):
    reason: str
    by: str | None
    dry_run: bool


def _with_terms(command: Callable[..., None]) -> Callable[..., None]:
    reason = click.option(
        "--reason", type=typed, required=True, metavar="TEXT", help="Why. The employee sees this."
    )
    by = click.option("--by", type=typed, metavar="EMAIL", help="Who in HR is doing it, for the record.")
    return reason(by(DRY_RUN(command)))


@dataclass
class _Act:
    batch: Batch
    before: Account
    notes: list[str] = field(default_factory=list)
    shown: set[tuple[str, date]] = field(default_factory=set)  # balances to print, changed or not


@click.group("hr")
def hr_command() -> None:
    """Change someone's leave. Each act needs a reason, and the employee is told in Slack."""


@hr_command.command("requests")
@_EMAIL
def requests_command(email: str) -> None:
    """List a person's requests and cancellations, by reference."""
    with open_record(load_settings()) as record, record.open() as sitting:
        account = account_named(sitting, email)
    say(request_table(account) if account.requests else [f"{account.person.name} has no leave on record."])


@hr_command.command("book")
@_EMAIL
@_TYPE
@click.argument("first", type=iso_day)
@click.argument("last", type=iso_day, required=False)
@_HALF
@click.option("--hours", metavar="N", help="Only that many hours of each day.")
@click.option("--open", "open_ended", is_flag=True, help="Sickness that runs on until they are back.")
@_with_terms
def book_command(
    email: str,
    leave_type: str,
    first: date,
    last: date | None,
    half: Half | None,
    hours: str | None,
    open_ended: bool,
    **terms: Unpack[_Terms],
) -> None:
    """Book approved leave for someone, from FIRST to LAST.

    The policy's rules and the balance don't bind HR. Those that this breaks are named.
    """
    days = days_named(first, last or first, part_named(half, hours))
    with _acting("book", terms, email=email) as act:
        key = type_named(act.before.policy, leave_type)
        account = act.before
        leave, broken = interventions.book_for(act.batch, account.person.id, key, days, open_ended=open_ended)
        act.notes += [f"Against the policy: {text}" for text in broken]
        if short := sickness.uncovered(account, leave):
            act.notes.append(f"This overdraws the balance by {measured(short, account.policy.unit(key))}.")


@hr_command.command("cancel")
@_REFERENCE
@click.option("--from", "first", type=iso_day, metavar="DATE", help="Keep the days before this one.")
@click.option("--to", "last", type=iso_day, metavar="DATE", help="Keep the days after this one.")
@_HALF
@_with_terms
def cancel_command(
    reference: str, first: date | None, last: date | None, half: Half | None, **terms: Unpack[_Terms]
) -> None:
    """Cancel approved or pending leave, or some of its days."""
    if first and last and last < first:
        raise click.UsageError(f"--to {last} is before --from {first}.")
    with _acting("cancel", terms, reference=reference) as act:
        held = interventions.request_named(act.batch.sitting, reference).days
        until = last or max(first or date.min, *held, act.before.today)
        days: Days = dict.fromkeys(dates_between(first or min(held), until), half or "full")
        interventions.cancel_for(act.batch, reference, days)


@hr_command.command("grant", context_settings=_TAKES_NEGATIVES)
@_EMAIL
@_TYPE
@_AMOUNT
@_ON
@click.option("--expires", type=iso_day, metavar="DATE", help="The last day on which they can be taken.")
@_with_terms
def grant_command(
    email: str,
    leave_type: str,
    amount: tuple[str, ...],
    on: date | None,
    expires: date | None,
    **terms: Unpack[_Terms],
) -> None:
    """Give someone extra leave, such as 2 or 4 hours.

    Without --expires, it lapses or carries over as the year's own days do.
    """
    if amount[0].startswith("-"):
        raise click.UsageError(f"A grant can't be {amount[0]}. To take leave away, use `hrdesk hr adjust`.")
    with _acting("grant", terms, email=email) as act:
        _adjust(act, leave_type, " ".join(amount), on, expires)


@hr_command.command("adjust", context_settings=_TAKES_NEGATIVES)
@_EMAIL
@_TYPE
@_AMOUNT
@_ON
@_with_terms
def adjust_command(
    email: str, leave_type: str, amount: tuple[str, ...], on: date | None, **terms: Unpack[_Terms]
) -> None:
    """Add to a balance or take from it, such as 2, -1.5 or -4 hours."""
    with _acting("adjust", terms, email=email) as act:
        _adjust(act, leave_type, " ".join(amount), on, None)


@hr_command.command("reverse")
@_REFERENCE
@_with_terms
def reverse_command(reference: str, **terms: Unpack[_Terms]) -> None:
    """Turn a decision round.

    What was approved is taken back, and what was denied, withdrawn or cancelled is approved.
    """
    with _acting("reverse", terms, reference=reference) as act:
        interventions.reverse(act.batch, reference)


def _adjust(act: _Act, name: str, text: str, day: date | None, expires: date | None) -> None:
    account, day = act.before, day or act.before.today
    leave_type = type_named(account.policy, name)
    change = amount_named(text, account.policy.unit(leave_type))
    interventions.adjust(act.batch, account.person.id, leave_type, change, day, expires)
    size, label = measured(abs(change.number), change.measure), account.policy.label(leave_type)
    done = f"Added {size} to {label}" if change.number > 0 else f"Took {size} off {label}"
    until = f", to be taken by {spoken_day(expires)}" if expires else ""
    act.notes.append(f"{done} on {spoken_day(day)}{until}.")
    act.shown.add((leave_type, max(day, account.today)))


@contextmanager
def _acting(kind: str, terms: _Terms, *, email: str = "", reference: str | None = None) -> Iterator[_Act]:
    """On the person with that address or request. What the block did is printed once it is stored."""
    with open_record(load_settings()) as record, record.open() as sitting:
        actor = None if terms["by"] is None else person_named(sitting, terms["by"])
        batch = interventions.act_of_hr(sitting, kind, actor, terms["reason"])
        if reference is None:
            person_id = person_named(sitting, email).id
        else:
            person_id = interventions.request_named(sitting, reference).person_id
        yield (act := _Act(batch, locked_in(batch, person_id).account))
        lines = list(_outcome(act, load_account(sitting, person_id)))
        if terms["dry_run"]:
            sitting.db.rollback()
    way_back = "reverse it again" if kind == "reverse" else f"hrdesk undo {batch.id}"
    stored = f"This is batch {batch.id}. To take it back: {way_back}"
    say([*lines, "Dry run: nothing was stored." if terms["dry_run"] else stored])


def _outcome(act: _Act, after: Account) -> Iterator[str]:
    before, today = act.before, after.today
    yield f"For {after.person.name} <{after.person.email}>:"
    yield from changed_requests(before, after)
    yield from sickness_passed_on(before, after)
    yield from act.notes
    shown = act.shown | {
        (leave_type, today)
        for leave_type in after.policy.leave_types
        if balance_line(before, leave_type, today) != balance_line(after, leave_type, today)
    }
    yield from (balance_line(after, leave_type, day) for leave_type, day in sorted(shown))
