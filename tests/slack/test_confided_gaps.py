from bot.tickets.jobs import Confide
from graph.questions import note_question

WORRY = "Can my manager read my messages?"


def test_a_question_meant_in_confidence_leaves_the_gaps_even_if_it_is_refused(office, company, bot):
    with company.record.open() as sitting:
        note_question(sitting, "m", WORRY, answered=False)
    office.ask("hana", "/hr gaps", "read my messages")
    bot.kit.queue.add(Confide(key="t", user=office["eli"].id, text=WORRY, readers=[company.id_of("mira")]))
    office["eli"].wait_for("That was not delivered")
    office.ask("hana", "/hr gaps", "No gaps")
