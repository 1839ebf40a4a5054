"""A company with a handbook, below Slack."""

from pathlib import Path
from uuid import uuid4

import yaml

from graph import entries
from graph.askers import asker_for
from graph.gaps import Gaps
from graph.helpdesk.agent import Helpdesk
from graph.questions import note_question, rate
from handbook.library import Handbook
from hrms.tickets.handling import Turn, reply
from hrms.tickets.opening import open_in_confidence, open_question

PUBLISHED = yaml.safe_load(Path(__file__).with_name("published.yaml").read_text())
UNSEEN = yaml.safe_load(Path(__file__).with_name("unseen.yaml").read_text())
SHED = "Is there somewhere to keep my bicycle at the office?"
RACKS = "Yes. The shed by the north gate has forty racks. Your badge opens it."


class Desk:
    def __init__(self, company, embedder, folder):
        self.company, self.record = company, company.record
        self.handbook = Handbook(self.record.engine, embedder, folder=folder / "chroma")
        self.gaps = Gaps(self.record, self.handbook, has_model=False)

    def person(self, name):
        return self.company.account(name).person

    def do(self, act, *arguments, **more):
        with self.record.open() as sitting:
            return act(sitting, *arguments, **more)

    def ask(self, question, name="eli"):
        asker = self.do(asker_for, self.company.account(name))
        return Helpdesk(self.handbook, None).ask(question, asker)

    def declined(self, *questions):
        for question in questions:
            self.do(note_question, uuid4().hex, question, answered=False)

    def disliked(self, question):
        self.do(rate, uuid4().hex, question, helpful=False)

    def publish(self, question=SHED, answer=RACKS, by="hana", id="one", **more):
        wording = entries.Wording(id=id, question=question, answer=answer, **more)
        return entries.publish(self.record, self.handbook, self.person(by), wording)

    def ticket(self, question, answer=None, *, in_confidence=False):
        ticket_id, eli, hana = uuid4().hex, self.person("eli"), self.person("hana")
        if in_confidence:
            self.do(open_in_confidence, ticket_id, eli, question, None, [hana.id])
        else:
            self.do(open_question, ticket_id, eli, question, None)
        if answer:
            self.do(reply, Turn(uuid4().hex, ticket_id, hana, "hr"), answer)
        return ticket_id
