"""The sandbox, put together: it serves from the moment it is made until it is closed."""

import time
from collections.abc import Callable, Sequence
from typing import Self

from bot.sandbox.client import Client
from bot.sandbox.courier import Courier
from bot.sandbox.grants import Grants
from bot.sandbox.installation import Installation, Json
from bot.sandbox.members import Member
from bot.sandbox.methods import Methods
from bot.sandbox.page import Page
from bot.sandbox.server import Server
from bot.sandbox.signed_http import SignedHttp
from bot.sandbox.socket_mode import SocketMode
from bot.sandbox.user import User
from bot.sandbox.web_api import Failure, WebApi
from bot.sandbox.workspace import Workspace

ACK_SECONDS = 3


class Sandbox:
    """`calls` lists every Web API call, and `refusals` those that failed through the app's own fault.

    `clock` dates the messages, and expires trigger ids and response URLs.
    """

    def __init__(
        self,
        manifest: Json,
        members: Sequence[Member],
        *,
        port: int = 0,
        side_by_side: tuple[str, str] | None = None,
        clock: Callable[[], float] = time.time,
        ack_seconds: float = ACK_SECONDS,
    ) -> None:
        app = Installation(manifest)
        self.bot_token, self.app_token, self.signing_secret = app.bot_token, app.app_token, app.signing_secret
        self._workspace = workspace = Workspace(app, clock)
        for member in members:
            workspace.add_member(member)

        self._server = Server(port)
        self.page_url = f"{self._server.origin}/"
        self.api_url = f"{self._server.origin}/api/"
        self._socket = SocketMode()
        self._courier = Courier(app, self._socket, ack_seconds)
        grants = Grants(clock, self._server.origin)
        self._api = WebApi(workspace, grants, Methods(workspace, grants, self._courier, self._socket.url))
        self.calls, self.refusals = self._api.calls, self._api.refusals
        self._client = Client(workspace, grants, self._courier, self._api)
        self._page = Page(workspace, self._client, side_by_side or ())
        self._server.start(self._api, self._page)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._courier.close()
        self._server.close()
        self._page.close()
        self._socket.close()

    def deliver_to(self, request_url: str) -> None:
        """Deliver by signed HTTP from now on, and no longer by Socket Mode."""
        self._courier.transport = SignedHttp(request_url, self.signing_secret)

    def wait_until_connected(self, timeout: float = 30) -> None:
        self._socket.wait_until_connected(timeout)

    def add_member(self, member: Member) -> None:
        """A member whose e-mail address is known replaces that one, and keeps their id and messages."""
        self._workspace.add_member(member)

    def user(self, email: str) -> User:
        screen = self._workspace.screen_by_email(email)
        if screen is None:
            raise LookupError(f"Nobody in the sandbox has the address {email}.")
        return User(screen, self._workspace, self._client)

    def fail_next(
        self, method: str, *, status: int = 500, retry_after: int = 1, lose_reply: bool = False
    ) -> None:
        """With `lose_reply` the call takes effect, and then its connection is dropped."""
        self._api.failures[method].append(Failure(status, retry_after, lose_reply))
