"""Answering with tools: a model picks them if there is one that can, and code does otherwise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from graph.agent.asking import Ask, Asking, Hint
from graph.agent.findings import Findings
from graph.agent.loop import Loop
from graph.agent.routing import call_for
from graph.agent.splitting import names_no_topic
from graph.agent.tools import TOOLS, SearchHandbook, Tool
from graph.helpdesk.agent import Helpdesk
from graph.helpdesk.consulting import Consultation
from graph.leave.drafts import Errand
from graph.replies import Note
from handbook.audience import Asker
from hrms.record import Sitting

# What "how much notice?" is about beside a request. By itself it finds the notice for resigning.
_OF_THE_REQUEST = "About asking for leave ahead of time:"


@dataclass(frozen=True)
class Agent:
    helpdesk: Helpdesk
    uses_tools: bool = True  # false for a model that can't call them
    tools: Sequence[type[Tool]] = TOOLS

    def answer(self, findings: Findings, asker: Asker, earlier: str | None) -> None:
        """`earlier` is the question that this one follows up."""
        model = self.helpdesk.consultation()
        left = findings.asking.asks
        if model and self.uses_tools:
            left = self._led_by(model, findings, asker, earlier)
        for ask in left:
            self._routed(ask, findings, asker, earlier, model)

    def carry_out(self, errand: Errand, sitting: Sitting, asking: Asking) -> str:
        """Only if it would still do exactly what its card showed."""
        kind = next((tool for tool in self.tools if tool.name == errand.tool), None)
        tool = kind.model_validate(errand.arguments) if kind else None
        with suppress(Hint):
            if tool and tool.proposed(sitting, asking).errand == errand:
                outcome = tool.run(sitting, asking)
                assert isinstance(outcome, Note)
                return outcome.text
        return "Something has changed since I offered that, so I haven't done it. Please ask again."

    def _led_by(
        self, model: Consultation, findings: Findings, asker: Asker, earlier: str | None
    ) -> list[Ask]:
        """Returns the parts of the message that the model left unanswered."""
        loop, asks = Loop(findings, self.tools, self.helpdesk, asker, model), findings.asking.asks
        loop.run(earlier)
        is_cut_short, question = model.has_failed, _for_the_handbook(findings.asking)
        if loop.hits and (loop.sentences != [] or findings.is_empty):
            findings.show(self.helpdesk.conclude(question, earlier, loop.hits, loop.sentences, model))
        elif SearchHandbook.name in loop.used and (findings.is_empty or len(asks) > 1):
            findings.show(self.helpdesk.quote(question, asker, earlier))
        if len(asks) == 1 and not (findings.is_empty or is_cut_short):
            return []  # it may know better than code which tool fits
        return [ask for ask in asks if call_for(ask).name not in loop.used]

    def _routed(
        self, ask: Ask, findings: Findings, asker: Asker, earlier: str | None, model: Consultation | None
    ) -> None:
        if isinstance(tool := call_for(ask), SearchHandbook):
            leans = findings.asking.is_beside_a_request and names_no_topic(tool.question)
            findings.show(
                self.helpdesk.ask(tool.question, asker, _OF_THE_REQUEST if leans else earlier, model)
            )
        elif ask.reading.doubt and ask.reading.intent not in ("book", "payslip"):
            findings.show(Note(ask.reading.doubt))
        else:
            with suppress(Hint):  # only for leave that the rest of the message takes back
                findings.call(tool)


def _for_the_handbook(asking: Asking) -> str:
    """It may be shown to HR as a gap, so the rest of the message stays out of it."""
    questions = (ask.text for ask in asking.asks if isinstance(call_for(ask), SearchHandbook))
    return " ".join(questions) or asking.text
