"""hrdesk migrate."""

import click

from bot.database import open_database
from bot.jobs.queue import create_queue_tables
from bot.migrations.schema import upgrade
from bot.services import libpq_url
from bot.settings import load_settings
from graph.checkpoints.savers import create_postgresql_tables


@click.command("migrate")
def migrate_command() -> None:
    """Create or upgrade the database's schema. Running it again changes nothing."""
    engine = open_database(load_settings())
    upgrade(engine)
    create_queue_tables(engine)
    if engine.dialect.name == "postgresql":
        create_postgresql_tables(libpq_url(engine))
    engine.dispose()
    click.echo("The database is up to date.")
