"""hrdesk read."""

from datetime import date
from pathlib import Path

import click
from pydantic import BaseModel

from bot import resources
from bot.cli.json_lines import jsonl_option, read_cases, write_line
from bot.cli.opening import open_record
from bot.database import has_database
from bot.settings import Settings, load_settings
from bot.slack.incoming import plain_text
from graph.reading.reader import Reader
from graph.reading.reading import MOST_CHARACTERS, Writer
from hrms.policy.schema import DateOrder
from hrms.policy.versions import find_history


class _Case(BaseModel):
    text: str
    today: date | None = None
    date_order: DateOrder | None = None


@click.command("read")
@click.argument("text", required=False)
@jsonl_option
def read_command(text: str | None, jsonl: Path | None) -> None:
    """Show how TEXT would be understood, as JSON. It needs no company, and books nothing."""
    if (text is None) == (jsonl is None):
        raise click.UsageError("Give either TEXT or --jsonl FILE.")
    cases = read_cases(jsonl, _Case) if jsonl else [_Case(text=text or "")]
    if any(len(plain_text(case.text)) > MOST_CHARACTERS for case in cases):
        raise click.ClickException(f"A message is over the limit of {MOST_CHARACTERS:,} characters.")
    settings = load_settings()
    reader, usual = (
        Reader(resources.embedder(settings), resources.chat_model(settings)),
        _usual_writer(settings),
    )
    for case in cases:
        writer = Writer(case.today or usual.today, case.date_order or usual.date_order, usual.leave_types)
        reading = reader.read(plain_text(case.text), writer)
        days = {day.isoformat(): part for day, part in sorted(reading.days.items())}
        ask = bool(reading.doubt) or (reading.intent == "book" and not days)
        write_line({"intent": reading.intent, "leave_type": reading.leave_type, "days": days, "ask": ask})


def _usual_writer(settings: Settings) -> Writer:
    now = settings.clock()()
    if has_database(settings):
        with open_record(settings) as record, record.open() as sitting:
            if history := find_history(sitting):
                return Writer(
                    history.company_today(now), history.current.date_order, history.current.type_names
                )
    types = {"vacation": ["annual", "earned", "PTO"], "sick": [], "personal": ["casual"]}
    return Writer((now if settings.hrdesk_now else now.astimezone()).date(), "DMY", types)
