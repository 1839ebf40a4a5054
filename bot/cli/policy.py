"""`hrdesk policy`."""

from datetime import date
from typing import BinaryIO

import click

from bot.cli.opening import open_record
from bot.cli.options import DRY_RUN, iso_day
from bot.settings import load_settings
from hrms.errors import RecordError
from hrms.policy.applying import Applied, apply_policy
from hrms.policy.parsing import MOST_CHARACTERS
from hrms.sheets.decoding import decode
from hrms.wording import listed, spoken_day

_MOST_BYTES = 4 * MOST_CHARACTERS  # in the widest encoding


@click.group("policy")
def policy_command() -> None:
    """The leave policy."""


@policy_command.command("apply")
@click.argument("file", type=click.File("rb"))
@DRY_RUN
@click.option(
    "--effective",
    type=iso_day,
    metavar="DATE",
    help="The first day that it holds for.  [default: today; a version under a day old is replaced]",
)
def apply_command(file: BinaryIO, dry_run: bool, effective: date | None) -> None:
    """Store FILE as a version of the policy.

    The first version holds for all earlier dates too.
    """
    if len(data := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise RecordError(f"The policy is longer than the limit of {MOST_CHARACTERS:,} characters.")
    text, note = decode(data)
    with open_record(load_settings()) as record, record.open() as sitting:
        applied = apply_policy(sitting, text, effective)
        if dry_run:
            sitting.db.rollback()
    if note:
        click.echo(note, err=True)
    click.echo(_report(applied, dry_run))


def _report(applied: Applied, dry_run: bool) -> str:
    policy = applied.policy
    since = f"from {spoken_day(applied.effective_from)}" if applied.effective_from else "for all dates"
    if not applied.changed:
        return f"Nothing changed: this is version {applied.number}, which holds {since}."
    outcome = (
        f"Dry run: nothing was stored. This policy for {policy.company} would hold {since}."
        if dry_run
        else f"Stored version {applied.number} of the policy for {policy.company}. It holds {since}."
    )
    return (
        f"{outcome}\nLeave types: {listed([*policy.leave_types])}.\nLocations: {listed([*policy.locations])}."
    )
