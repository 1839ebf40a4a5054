"""`hrdesk policy`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import BinaryIO

import click

from bot.cli.opening import open_record
from bot.cli.options import DRY_RUN, iso_day
from bot.cli.terminal import say, table
from bot.settings import load_settings
from hrms.calendars.days import ONE_DAY
from hrms.errors import RecordError
from hrms.policy.applying import Applied, apply_policy
from hrms.policy.outline import MOST_CHARACTERS
from hrms.policy.preview import balance_changes, days_to_compare
from hrms.policy.versions import PolicyHistory, Version, every_version, find_history, policy_history, text_of
from hrms.record import Record, Sitting
from hrms.sheets.decoding import decode
from hrms.wording import counted, listed, spoken_day

_MOST_BYTES = 4 * MOST_CHARACTERS  # in the widest encoding
_MOST_LISTED = 30
_EFFECTIVE = click.option(
    "--effective",
    type=iso_day,
    metavar="DATE",
    help="The first day that it holds for.  [default: today, or that of a version which it corrects]",
)


@click.group("policy")
def policy_command() -> None:
    """The leave policy."""


@policy_command.command("apply")
@click.argument("file", type=click.File("rb"))
@DRY_RUN
@_EFFECTIVE
def apply_command(file: BinaryIO, dry_run: bool, effective: date | None) -> None:
    """Store FILE as a version of the policy.

    The first version holds for all earlier dates too. A dry run shows whose balance would change.
    """
    if len(data := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise RecordError(f"The policy is longer than the limit of {MOST_CHARACTERS:,} characters.")
    text, note = decode(data)
    say(filter(None, [note]), err=True)
    with open_record(load_settings()) as record:
        _apply(record, text, effective, dry_run)


@policy_command.command("list")
def list_command() -> None:
    """List the stored versions, and the days that each holds for."""
    with open_record(load_settings()) as record, record.open() as sitting:
        history, versions = policy_history(sitting), every_version(sitting)
    zone, today = history.current.zone, history.company_today(sitting.now)
    rows = [
        (str(one.number), f"{one.recorded_at.astimezone(zone):%Y-%m-%d %H:%M}", _period(one, history, today))
        for one in versions
    ]
    say(table([("Version", "Stored", "Holds"), *rows]))


@policy_command.command("show")
@click.argument("number", metavar="[N]", type=int, required=False)
def show_command(number: int | None) -> None:
    """Print version N as it was written, or else the one that holds today."""
    with open_record(load_settings()) as record, record.open() as sitting:
        history = policy_history(sitting)
        holding = history.version_on(history.company_today(sitting.now))
        text = text_of(sitting, holding.number if number is None else number)
    click.echo(text.encode(), nl=False)  # YAML refuses control characters, so none was stored


@policy_command.command("restore")
@click.argument("number", metavar="N", type=int)
@DRY_RUN
@_EFFECTIVE
def restore_command(number: int, dry_run: bool, effective: date | None) -> None:
    """Apply the text of version N again, as a new version."""
    with open_record(load_settings()) as record:
        with record.open() as sitting:
            text = text_of(sitting, number)
        _apply(record, text, effective, dry_run)


def _apply(record: Record, text: str, effective: date | None, dry_run: bool) -> None:
    with record.open() as sitting:
        applied, proposed = apply_policy(sitting, text, effective), policy_history(sitting)
        if dry_run:
            sitting.db.rollback()
    say((f"Warning: {caution}" for caution in applied.cautions), err=True)
    say(_report(applied, dry_run))
    if dry_run and applied.changed:
        with record.open() as sitting:
            say(_preview(sitting, proposed) if find_history(sitting) else [])


def _report(applied: Applied, dry_run: bool) -> Iterator[str]:
    policy, since = applied.policy, _since(applied.effective_from or date.min)
    if not applied.changed:
        yield f"Nothing changed: this is version {applied.number}, which holds {since}."
        return
    if dry_run:
        yield f"Dry run: nothing was stored. This policy for {policy.company} would hold {since}."
    else:
        yield f"Stored version {applied.number} of the policy for {policy.company}. It holds {since}."
    for version in applied.displaced:
        replaces = "would replace" if dry_run else "replaces"
        yield f"It {replaces} version {version.number}, which was to hold {_since(version.effective_from)}."
    if other := applied.other_date:
        cure = "add" if dry_run else f"run `hrdesk policy restore {other.way_back}`, then this again with"
        yield f"{other.why_not} To begin on {spoken_day(other.day)} instead, {cure} --effective {other.day}."
    yield f"Leave types: {listed([*policy.leave_types])}."
    yield f"Locations: {listed([*policy.locations])}."
    for noun, lines in (("key", applied.keys), ("request", applied.repaired)):
        if lines:
            yield ""
            yield f"It {'would change' if dry_run else 'changes'} {counted(len(lines), noun)}:"
            yield from (*lines[:_MOST_LISTED], *_rest_of(lines))


def _preview(sitting: Sitting, proposed: PolicyHistory) -> Iterator[str]:
    days = days_to_compare(
        proposed.current, proposed.company_today(sitting.now), proposed.latest.effective_from
    )
    changes = list(balance_changes(sitting, proposed, days))
    yield ""
    if not changes:
        yield f"No balance would change on {listed([*map(spoken_day, days)], 'or')}."
        return
    people = len({change.email for change in changes})
    yield f"It would change {counted(len(changes), 'balance')} of {counted(people, 'employee')}:"
    rows = [
        (change.email, change.leave_type, *map(_from_and_to, change.was, change.would_be))
        for change in changes[:_MOST_LISTED]
    ]
    yield from table([("Person", "Type", *(f"On {spoken_day(day)}" for day in days)), *rows])
    yield from _rest_of(changes)
    by_type = Counter(change.leave_type for change in changes)
    yield f"By type: {listed([f'{count} of {leave_type}' for leave_type, count in by_type.items()])}."


def _from_and_to(was: str, would_be: str) -> str:
    return "no change" if was == would_be else f"{was} -> {would_be}"


def _rest_of(items: Sequence[object]) -> list[str]:
    return [f"... and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []


def _since(first: date) -> str:
    return "for all dates" if first == date.min else f"from {spoken_day(first)}"


def _period(version: Version, history: PolicyHistory, today: date) -> str:
    holder = history.version_on(version.effective_from)
    if holder.number != version.number:
        return f"on no day; it was to hold {_since(version.effective_from)}"
    ends = [one.effective_from - ONE_DAY for one in history.versions if one.number > version.number]
    until = f" up to {spoken_day(ends[0])}" if ends else ""
    is_in_force = history.version_on(today).number == version.number
    since = "" if ends and version.effective_from == date.min else _since(version.effective_from)
    return (since + until).strip() + (" (in force)" if is_in_force else "")
