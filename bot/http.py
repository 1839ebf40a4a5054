"""The web server: /healthz, calendar feeds, and /slack/events unless Slack comes by Socket Mode."""

import logging
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress import wasyncore
from waitress.server import BaseWSGIServer, create_server

from bot.errors import SetupError
from bot.teams.feed_server import FEED_PATH, feed_server
from hrms.record import Record

_MOST_BODY_BYTES = 4 * 1024 * 1024  # an edit to Slack's longest message holds its text four times
_THREADS = 16


def listen_on(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise SetupError(f"Can't listen on {host}:{port} ({error.strerror}). Check HOST and PORT.") from None


@contextmanager
def serving(listener: socket.socket, bolt: App | None, feeds_from: Record | None) -> Iterator[None]:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    connections: dict[int, Any] = {}
    server = create_server(
        _routes(bolt, feeds_from),
        map=connections,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=_MOST_BODY_BYTES,
        ident="hrdesk",
    )
    assert isinstance(server, BaseWSGIServer)  # as it has one socket
    stopping = threading.Event()

    def run() -> None:  # the server's own loop has no way to stop
        while not stopping.is_set():
            wasyncore.loop(timeout=1, map=connections, count=1)

    thread = threading.Thread(target=run, name="http", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        stopping.set()
        server.pull_trigger()
        thread.join()
        wasyncore.close_all(connections)


def _routes(bolt: App | None, feeds_from: Record | None) -> WSGIApplication:
    slack = SlackRequestHandler(bolt) if bolt else None
    feeds = feed_server(feeds_from) if feeds_from else None

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if slack and environ["PATH_INFO"] == slack.path:
            return slack(environ, start_response)
        if feeds and environ["PATH_INFO"] == FEED_PATH:
            return feeds(environ, start_response)
        found = environ["PATH_INFO"] == "/healthz"
        start_response("200 OK" if found else "404 Not Found", [("Content-Type", "text/plain")])
        return [b"ok" if found else b"not found"]

    return route
