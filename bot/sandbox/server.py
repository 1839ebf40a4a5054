"""One loopback port for the Web API, the response URLs and the page."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

from bot.sandbox import loopback
from bot.sandbox.installation import Json
from bot.sandbox.page import Page
from bot.sandbox.web_api import Answer, WebApi

_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ALWAYS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128
    api: WebApi
    page: Page

    def __init__(self, port: int) -> None:
        super().__init__((loopback.ADDRESS, port), _Handler)
        self.origin = f"http://{loopback.ADDRESS}:{self.server_address[1]}"

    def start(self, api: WebApi, page: Page) -> None:
        self.api = api
        self.page = page
        threading.Thread(target=self.serve_forever, args=(0.02,), name="sandbox-http", daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        self._serve()

    def do_POST(self) -> None:
        self._serve()

    def _serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not loopback.is_own_request(self.headers["Host"], self.headers["Origin"]):
            self._send_json(Answer({"ok": False, "error": "foreign_origin"}, 403))
            return
        try:
            self._route(urlsplit(self.path).path, self._arguments(body))
        except (ValueError, KeyError) as error:
            self._send_json(Answer({"ok": False, "error": "bad_request", "detail": str(error)}, 400))

    def _arguments(self, body: bytes) -> Json:
        query = dict(parse_qsl(urlsplit(self.path).query))
        if not body or self.headers.get_content_type() != "application/json":
            return query | dict(parse_qsl(body.decode(), keep_blank_values=True))
        if not isinstance(arguments := json.loads(body), dict):
            raise ValueError("the body must be a JSON object")
        return query | arguments

    def _route(self, path: str, args: Json) -> None:
        match self.command, path.split("/")[1:]:
            case _, ["api", method]:
                token = self.headers.get("Authorization", "").removeprefix("Bearer ")
                self._send_json(self.server.api.call(method, token, args))
            case "POST", ["respond", key]:
                self._send_json(self.server.api.respond(key, args))
            case "POST", ["page", "state"]:
                self._send_json(Answer(self.server.page.state(args["people"], str(args.get("version")))))
            case "POST", ["page", "act"]:
                self._send_json(Answer(self.server.page.act(args)))
            case _:
                self._send_asset(path[1:] or "index.html")

    def _send_asset(self, name: str) -> None:
        assets = {asset.name: asset for asset in files("bot.sandbox").joinpath("static").iterdir()}
        content_type = _CONTENT_TYPES.get(PurePosixPath(name).suffix)
        if name in assets and content_type:
            self._send(200, content_type, assets[name].read_bytes(), {})
        else:
            self._send_json(Answer({"ok": False, "error": "not_found"}, 404))

    def _send_json(self, answer: Answer | None) -> None:
        if answer is not None:
            self._send(answer.status, "application/json", json.dumps(answer.body).encode(), answer.headers)

    def _send(self, status: int, content_type: str, body: bytes, headers: dict[str, str]) -> None:
        framing = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Length": str(len(body))}
        self.send_response(status)
        for name, value in (_ALWAYS | framing | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
