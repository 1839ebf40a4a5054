"""The door to the Web API: tokens, scopes, arguments, injected failures and the record of calls."""

import inspect
import json
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from bot.sandbox.errors import ApiError, Refusal, SlackWarning
from bot.sandbox.grants import Grants
from bot.sandbox.installation import Json
from bot.sandbox.methods import Methods
from bot.sandbox.scopes import SCOPE_OF_METHOD
from bot.sandbox.workspace import Screen, Workspace

# Taken and ignored: nothing unfurls here, and top-level text is always drawn as live as it could be.
_WITHOUT_EFFECT = {"token", "team_id", "unfurl_links", "unfurl_media", "parse", "mrkdwn", "link_names"}
_JSON_ARGUMENTS = ("blocks", "metadata", "view")


class RefusedCall(NamedTuple):
    method: str
    error: str
    detail: str


@dataclass(frozen=True)
class Answer:
    body: Json
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Failure:
    status: int
    retry_after: int
    lose_reply: bool

    def answer(self) -> Answer:
        if self.status == 429:
            return Answer({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": str(self.retry_after)})
        return Answer({"ok": False, "error": "internal_error"}, self.status)


class WebApi:
    def __init__(self, workspace: Workspace, grants: Grants, methods: Methods) -> None:
        self.calls: list[tuple[str, Json]] = []
        self.refusals: list[RefusedCall] = []
        self.failures: defaultdict[str, deque[Failure]] = defaultdict(deque)
        self._workspace = workspace
        self._grants = grants
        self._methods = methods

    def call(self, method: str, token: str, args: Json) -> Answer | None:
        """None means that the reply is lost."""
        args = _with_json_decoded(args)
        with self._workspace.lock:
            self.calls.append((method, args))
            return self._answer(method, lambda: self._run(method, token or args.get("token", ""), args))

    def respond(self, key: str, args: Json) -> Answer | None:
        def reply() -> Json:
            grant = self._grants.spend_response(key)
            return _invoke(partial(self._methods.reply, grant.screen, grant.clicked), args)

        with self._workspace.lock:
            return self._answer("response_url", reply, error_status=404)

    def show_command_ack(self, screen: Screen, ack: Json) -> None:
        with self.judging_ack("slash command"):
            _invoke(partial(self._methods.reply, screen, None), ack)

    @contextmanager
    def judging_ack(self, of_what: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refusals.append(RefusedCall(f"ack of {of_what}", refusal.code, refusal.detail))
            raise SlackWarning(f"The app's response was refused: {refusal}") from None

    def _answer(self, method: str, run: Callable[[], Json], error_status: int = 200) -> Answer | None:
        failure = self.failures[method].popleft() if self.failures[method] else None
        if failure and not failure.lose_reply:
            return failure.answer()
        try:
            answer = Answer({"ok": True, **run()})
        except ApiError as error:
            if isinstance(error, Refusal):
                self.refusals.append(RefusedCall(method, error.code, error.detail))
            why = {"response_metadata": {"messages": [error.detail]}} if error.detail else {}
            answer = Answer({"ok": False, "error": error.code, **why}, error_status)
        return None if failure else answer

    def _run(self, method: str, token: str, args: Json) -> Json:
        app = self._workspace.app
        if method not in SCOPE_OF_METHOD:
            raise Refusal("unknown_method", f"the sandbox does not simulate {method}")
        if token not in (app.bot_token, app.app_token):
            raise Refusal("invalid_auth" if token else "not_authed")
        if (token == app.app_token) != (method == "apps.connections.open"):
            raise Refusal("not_allowed_token_type")
        if not app.has_scope(SCOPE_OF_METHOD[method]):
            raise Refusal("missing_scope", f"needs {SCOPE_OF_METHOD[method]}")
        return _invoke(self._methods.by_name[method], args)


def _with_json_decoded(args: Json) -> Json:
    decoded = dict(args)
    for name in _JSON_ARGUMENTS:
        if isinstance(args.get(name), str):
            # What is not JSON stays a string, which its own check then refuses by name.
            with suppress(ValueError):
                decoded[name] = json.loads(args[name])
    return decoded


def _invoke(method: Callable[..., Json], args: Json) -> Json:
    signature = inspect.signature(method)
    given = {name: value for name, value in args.items() if name not in _WITHOUT_EFFECT and value is not None}
    try:
        signature.bind(**given)
    except TypeError as mismatch:
        raise Refusal("invalid_arguments", str(mismatch)) from None
    return method(**{name: _typed(signature.parameters[name], value) for name, value in given.items()})


def _typed(parameter: inspect.Parameter, value: Any) -> Any:
    """A form post carries every value as a string."""
    wanted, spelled = parameter.annotation, str(value).lower()
    if wanted is bool and spelled in ("1", "true", "0", "false"):
        return spelled in ("1", "true")
    if wanted is int and spelled.isdecimal():
        return int(spelled)
    if wanted is Any or (wanted is str and isinstance(value, str)):
        return value
    raise Refusal("invalid_arguments", f"{parameter.name} must be a {wanted.__name__}, not {value!r}")
