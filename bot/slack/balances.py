"""Balances, and the statements behind them."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from fractions import Fraction

from bot.slack.blocks import Block, Message, Run, bold, bullets, lines, paragraph, small_print
from graph.replies import Balances, Statement, TypeBalance
from hrms.calendars.weeks import Unit
from hrms.leave.explanations import Line
from hrms.wording import figure, listed, measured, spoken_day


def balance_blocks(reply: Balances) -> list[Block]:
    footer = f"As of {spoken_day(reply.today)} · Ask me why, or how much you will have on a date."
    return (
        [bullets(map(balance_runs, reply.types)), small_print(footer)]
        if reply.types
        else [paragraph("None.")]
    )


def balance_runs(of: TypeBalance) -> list[Run]:
    held = _held(of)
    if of.available is None:
        return [f"{of.label}: {_limit(of)}", f" ({held})" if held else ""]
    why = f" ({_accounted_for(of, held)})" if held else ""
    return [f"{of.label}: ", bold(measured(of.available, of.unit)), f" available today{why}", _warning(of)]


def balance_cell(of: TypeBalance) -> str:
    amount = _limit(of) if of.available is None else f"{measured(of.available, of.unit)} available"
    cap = f"Stops growing on {spoken_day(of.capped_from)}" if of.capped_from else ""
    return "\n".join(filter(None, [f"{of.label}: {amount}", _held(of), cap]))


def available_line(balances: list[TypeBalance]) -> str | None:
    amounts = [f"{of.label} {measured(of.available, of.unit)}" for of in balances if of.available is not None]
    return f"Available today: {' · '.join(amounts)}" if amounts else None


def lapse_lines(lapses: Iterable[tuple[str, Unit, Fraction, date]]) -> Block:
    """From each one's label, unit, amount and last day. Those of one day share a line."""
    by_day = defaultdict(list)
    for label, unit, amount, last_day in lapses:
        by_day[last_day].append(f"{measured(amount, unit)} of {label}")
    return lines(
        ["⚠️ ", bold(f"Lapses unless taken by {spoken_day(day)}:"), f" {listed(by_day[day])}"]
        for day in sorted(by_day)
    )


def statement_message(statement: Statement) -> Message:
    blocks = [paragraph(bold(statement.title))]
    if statement.lines:
        closing = measured(Fraction(statement.lines[-1].balance), statement.unit)
        blocks += [bullets(map(_line, statement.lines)), paragraph("That makes ", bold(closing), ".")]
    elif not statement.notes:
        blocks.append(paragraph("Nothing has been granted or taken, so it is ", bold("0"), "."))
    today = statement.today
    if today and (today.figures.booked or today.figures.pending or _warning(today)):
        blocks.append(paragraph(*balance_runs(today)))
    if statement.notes:
        blocks.append(paragraph("\n".join(statement.notes)))
    return Message("Your leave balance", blocks)


def _line(line: Line) -> list[Run]:
    balance = _signed(Fraction(line.balance), "")
    words = line.words if line.names_its_days else f"{spoken_day(line.day)} · {line.words}"
    change = "" if line.change is None else f"{_signed(Fraction(line.change), '+')} → "
    return [f"{words}: {change}", bold(balance)]


def _signed(amount: Fraction, plus: str) -> str:
    return f"{'−' if amount < 0 else plus}{figure(abs(amount))}"


def _held(of: TypeBalance) -> str:
    amounts = {"booked ahead": of.figures.booked, "pending": of.figures.pending}
    return listed([f"{figure(amount)} {name}" for name, amount in amounts.items() if amount])


def _limit(of: TypeBalance) -> str:
    return f"up to {measured(of.per_event, of.unit)} each time" if of.per_event else "no limit"


def _accounted_for(of: TypeBalance, held: str) -> str:
    assert of.figures.balance is not None
    if of.is_moving:
        return f"{held}; leave that is being moved counts once"
    if of.covered_later < 0:  # something else that is still to come takes from it, such as a leaving date
        return held
    if of.covered_later == 0:
        return f"{figure(of.figures.balance)}, less {held}"
    if of.covered_later == of.figures.booked + of.figures.pending:
        return f"the {held} will come out of a later grant"
    return f"{held}; {figure(of.covered_later)} of that is paid for by what you get later"


def _warning(of: TypeBalance) -> str:
    if of.lapses:
        return f"; {figure(of.lapses[0])} will lapse unless taken by {spoken_day(of.lapses[1])}"
    return f"; it stops growing at its cap on {spoken_day(of.capped_from)}" if of.capped_from else ""
