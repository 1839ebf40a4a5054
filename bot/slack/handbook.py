"""An answer from the handbook, and a whole section of it."""

from collections.abc import Iterable

from bot.knowledge.controls import NOTED, READ_CITED
from bot.slack import controls
from bot.slack.blocks import (
    Block,
    Link,
    Message,
    bold,
    button,
    buttons,
    identified,
    paragraph,
    quotation,
    say,
    small_print,
)
from graph.helpdesk.answer import Answer, source_of
from handbook.answers import is_answer
from handbook.open_index import Section, section_key
from handbook.passages import Passage

_MOST_NEAREST = 3
_CITING = " Handbook: "  # in an objection, before the section that its rule cites
_MOST_PASSAGES = 10  # of 900 characters each: Slack is reported to refuse blocks past about 13,000


def answer_card(answer: Answer) -> Message:
    question = answer.question or "?"  # the buttons carry it, so that it is stored only if one is pressed
    ask_hr = button("Ask HR", controls.ASK_HR, question)
    if not answer.answered:
        noted = identified(NOTED, small_print("HR will see that this was asked, without your name."))
        return Message(
            answer.text, [*_declined(answer), buttons(ask_hr), *([] if answer.is_private else [noted])]
        )
    blocks = [paragraph(answer.wording or bold(_lead_in([quote.passage for quote in answer.quotes])))]
    for number, quote in enumerate(answer.quotes, 1):
        mark = f"[{number}] " if len(answer.quotes) > 1 else ""
        source = _source(mark, quote.passage, answer.links.get(quote.passage.path))
        is_named = is_answer(quote.passage) and not (mark or answer.wording)
        blocks += [quotation(quote.text), small_print(quote.passage.path) if is_named else source]
    places = _distinct([quote.passage for quote in answer.quotes])
    first = "Read it in full" if is_answer(places[0]) else "Read the section"
    reading = [_read(f"Read [{n + 1}]" if n else first, n, one) for n, one in places.items()]
    rating = [
        button("Helpful", controls.HELPFUL, question),
        button("Not helpful", controls.NOT_HELPFUL, question),
    ]
    return Message(
        "From the handbook", [*blocks, buttons(*reading, *([] if answer.is_private else rating), ask_hr)]
    )


def cited_buttons(problems: Iterable[str]) -> list[Block]:
    """One for each section that the objections cite."""
    cited = dict.fromkeys(filter(None, (problem.partition(_CITING)[2] for problem in problems)))
    return [
        button(f"Read {section}", f"{READ_CITED}.{place}", section)
        for place, section in enumerate([*cited][:_MOST_NEAREST])
    ]


def section_message(section: Section | None) -> Message:
    if section is None:
        return say("That section is no longer in the handbook as it was. Please ask your question again.")
    first, shown = section.passages[0], section.passages[:_MOST_PASSAGES]
    rest = [small_print("It goes on in the document.")] if len(section.passages) > len(shown) else []
    quoted = [quotation(passage.text) for passage in shown]
    return Message(
        "From the handbook",
        [paragraph(bold(first.heading)), *quoted, *rest, _source("", first, section.link)],
    )


def rating_thanks(*, helpful: bool) -> Message:
    if helpful:
        return say("Thank you.")
    return say("Sorry. I've noted that, without your name. Ask HR takes it to a person now.")


def _lead_in(passages: list[Passage]) -> str:
    """It names the question that HR answered, so that the reader can tell whether it is theirs."""
    if len(passages) == 1 and is_answer(passages[0]):
        return f"HR has answered “{passages[0].heading}”"
    if all(map(is_answer, passages)):
        return "HR has answered:"
    return "HR and the handbook say:" if any(map(is_answer, passages)) else "The handbook says:"


def _declined(answer: Answer) -> list[Block]:
    if not (nearest := [*_distinct(answer.passages).values()][:_MOST_NEAREST]):
        return [paragraph(answer.text)]
    choices = [_read(" › ".join(one.headings[-2:]), place, one) for place, one in enumerate(nearest)]
    return [paragraph(answer.text, " These sections come nearest:"), buttons(*choices)]


def _distinct(passages: list[Passage]) -> dict[int, Passage]:
    """The first of each section, by its place."""
    keys = [section_key(passage) for passage in passages]
    return {place: passages[place] for place, key in enumerate(keys) if keys.index(key) == place}


def _read(label: str, place: int, passage: Passage) -> Block:
    return button(label, f"{controls.READ_SECTION}.{place}", section_key(passage))


def _source(mark: str, passage: Passage, link: str | None) -> Block:
    if link is None:
        return small_print(mark + source_of(passage))
    return paragraph(mark, Link(source_of(passage), f"{link}#page={passage.page}" if passage.page else link))
