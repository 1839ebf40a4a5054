"""The helpdesk graph: retrieve, then decline, quote, or let a model draft and check its draft."""

from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graph.helpdesk.answer import Answer
from graph.helpdesk.checking import checked_answer
from graph.helpdesk.drafting import Draft, draft_answer
from graph.helpdesk.quoting import quote_best_sentences
from handbook.audience import Asker
from handbook.formats.blocks import tidy
from handbook.library import Handbook
from handbook.passages import Passage
from handbook.search import Hit

_MOST_QUESTION_CHARACTERS = 1000


class _State(TypedDict, total=False):
    question: str
    asker: Asker
    hits: list[Hit]
    indexed: bool
    draft: Draft | None
    answer: Answer | None


@dataclass(frozen=True)
class Helpdesk:
    handbook: Handbook
    model: BaseChatModel | None

    def ask(self, question: str, asker: Asker) -> Answer:
        asked: _State = {"question": tidy(question)[:_MOST_QUESTION_CHARACTERS], "asker": asker}
        done = helpdesk_graph.invoke(asked, context=self)
        answer: Answer = done["answer"]
        return replace(
            answer,
            question=asked["question"],
            links={hit.passage.path: hit.link for hit in done["hits"] if hit.link},
        )


def _wired() -> CompiledStateGraph[_State, Helpdesk]:
    graph = StateGraph(_State, context_schema=Helpdesk)
    graph.add_node("retrieve", _retrieve)
    graph.add_node("decline", _decline)
    graph.add_node("draft", _draft)
    graph.add_node("check", _check)
    graph.add_node("quote", _quote)
    graph.add_edge(START, "retrieve")
    graph.add_conditional_edges("retrieve", _after_retrieve)
    graph.add_edge("draft", "check")
    graph.add_conditional_edges("check", _after_check)
    graph.add_edge("decline", END)
    graph.add_edge("quote", END)
    # It runs inside another graph's node, whose checkpoints must not collect handbook text.
    return graph.compile(checkpointer=False, name="helpdesk")


def _retrieve(state: _State, runtime: Runtime[Helpdesk]) -> _State:
    hits = runtime.context.handbook.search(state["question"], state["asker"])
    return {"hits": hits or [], "indexed": hits is not None}


def _after_retrieve(state: _State, runtime: Runtime[Helpdesk]) -> Literal["decline", "draft", "quote"]:
    if not state["hits"] or not state["hits"][0].answers:
        return "decline"
    return "quote" if runtime.context.model is None else "draft"


def _draft(state: _State, runtime: Runtime[Helpdesk]) -> _State:
    assert runtime.context.model is not None
    return {"draft": draft_answer(runtime.context.model, state["question"], _passages(state))}


def _check(state: _State) -> _State:
    draft = state["draft"]
    return {"answer": checked_answer(draft, _passages(state)) if draft else None}


def _after_check(state: _State) -> Literal["decline", "quote", "__end__"]:
    if state["answer"]:
        return "__end__"
    draft = state["draft"]
    return "decline" if draft and not draft.covered else "quote"


def _quote(state: _State) -> _State:
    return {"answer": Answer(quotes=quote_best_sentences(state["hits"]), passages=_passages(state))}


def _decline(state: _State) -> _State:
    return {"answer": Answer(indexed=state["indexed"], passages=_passages(state))}


def _passages(state: _State) -> list[Passage]:
    return [hit.passage for hit in state["hits"]]


helpdesk_graph = _wired()
