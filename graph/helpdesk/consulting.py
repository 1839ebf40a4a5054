"""The calls to a chat model that one answer takes, all under one deadline."""

import json
import logging
import threading
import time
from concurrent.futures import Future
from typing import TypeVar

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel

_log = logging.getLogger(__name__)

Reply = TypeVar("Reply", bound=BaseModel)


class Consultation:
    def __init__(self, model: BaseChatModel, most_seconds: float) -> None:
        self._model = model
        self._deadline = time.monotonic() + most_seconds
        self.calls = 0

    def ask(self, shape: type[Reply], instructions: str, data: dict[str, object]) -> Reply | None:
        """None when the model fails, replies with something else, or the time is up."""
        if (seconds_left := self._deadline - time.monotonic()) <= 0:
            return None
        self.calls += 1
        # As JSON, so that no text in a page can pass for the end of the data.
        prompt = [("system", instructions), ("human", json.dumps(data, ensure_ascii=False))]
        try:
            return self._started(shape, prompt).result(seconds_left)
        except Exception as error:  # each provider has its own errors, and quotations serve in every case
            _log.warning("The model gave no answer (%s); quoting the handbook instead.", type(error).__name__)
            return None

    def _started(self, shape: type[Reply], prompt: list[tuple[str, str]]) -> Future[Reply]:
        """In a thread, because a server that trickles its reply never trips the client's own timeout."""
        reply: Future[Reply] = Future()

        def call() -> None:
            try:
                reply.set_result(
                    shape.model_validate(self._model.with_structured_output(shape).invoke(prompt))
                )
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=call, name="helpdesk-model", daemon=True).start()
        return reply
