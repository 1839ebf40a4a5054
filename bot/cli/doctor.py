"""hrdesk doctor."""

from collections.abc import Callable
from functools import partial

import click

from bot.cli.opening import open_record
from bot.database import described
from bot.errors import SetupError
from bot.ops import checks
from bot.settings import load_settings
from handbook.errors import HandbookError
from hrms.errors import RecordError


@click.command("doctor")
def doctor_command() -> None:
    """Check every setting and service, and say how to cure what is wrong."""
    settings = load_settings()
    with open_record(settings) as record:
        click.echo(f"ok    record: {described(record.engine.url)}")
        results = [_run(name, partial(check, settings, record)) for name, check in checks.CHECKS.items()]
    if not all(results):
        raise click.ClickException(f"{results.count(False)} of the checks failed.")


def _run(name: str, check: Callable[[], str]) -> bool:
    try:
        click.echo(f"ok    {name}: {check()}")
    except (SetupError, RecordError, HandbookError) as error:
        click.echo(f"FAIL  {name}: {error}".replace("\n", "\n      "))
        return False
    return True
