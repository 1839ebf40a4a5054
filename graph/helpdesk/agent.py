"""The helpdesk graph: retrieve, then decline, quote, or let a model draft and check its draft."""

from typing import Literal, TypedDict

from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graph.helpdesk.answer import Answer
from graph.helpdesk.checking import checked_answer
from graph.helpdesk.drafting import Draft, draft_answer
from graph.helpdesk.quoting import quote_best_sentences
from handbook.formats.blocks import tidy
from handbook.library import Handbook
from handbook.passages import Passage
from handbook.search import Hit

_MOST_QUESTION_CHARACTERS = 1000
_LEAST_SCORE = 0.40  # of the best passage; docs/handbook.md shows what other values do


class _State(TypedDict, total=False):
    question: str
    hits: list[Hit]
    indexed: bool
    draft: Draft | None
    answer: Answer | None


class Helpdesk:
    def __init__(self, handbook: Handbook, model: BaseChatModel | None) -> None:
        self._handbook = handbook
        self._model = model
        self.graph = self._wired()

    def ask(self, question: str) -> Answer:
        answer: Answer = self.graph.invoke({"question": tidy(question)[:_MOST_QUESTION_CHARACTERS]})["answer"]
        return answer

    def _wired(self) -> CompiledStateGraph[_State]:
        graph = StateGraph(_State)
        graph.add_node("retrieve", self._retrieve)
        graph.add_node("decline", _decline)
        graph.add_node("draft", self._draft)
        graph.add_node("check", _check)
        graph.add_node("quote", _quote)
        graph.add_edge(START, "retrieve")
        graph.add_conditional_edges("retrieve", self._after_retrieve)
        graph.add_edge("draft", "check")
        graph.add_conditional_edges("check", _after_check)
        graph.add_edge("decline", END)
        graph.add_edge("quote", END)
        # It runs inside another graph's node, whose checkpoints must not collect handbook text.
        return graph.compile(checkpointer=False, name="helpdesk")

    def _retrieve(self, state: _State) -> _State:
        hits = self._handbook.search(state["question"])
        return {"hits": hits or [], "indexed": hits is not None}

    def _after_retrieve(self, state: _State) -> Literal["decline", "draft", "quote"]:
        if not state["hits"] or state["hits"][0].score < _LEAST_SCORE:
            return "decline"
        return "quote" if self._model is None else "draft"

    def _draft(self, state: _State) -> _State:
        assert self._model is not None
        return {"draft": draft_answer(self._model, state["question"], _passages(state))}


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
