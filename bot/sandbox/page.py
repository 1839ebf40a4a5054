"""What the web page asks for: the state of two people's screens, and their actions."""

from collections.abc import Sequence
from dataclasses import asdict

from bot.sandbox.client import Client
from bot.sandbox.errors import SlackWarning
from bot.sandbox.files import File
from bot.sandbox.installation import Json
from bot.sandbox.snapshots import Message, Snapshot, View
from bot.sandbox.workspace import Screen, Workspace

POLL_SECONDS = 25


class Page:
    def __init__(self, workspace: Workspace, client: Client, side_by_side: Sequence[str]) -> None:
        self._workspace = workspace
        self._client = client
        self._side_by_side = side_by_side
        self._closed = False

    def close(self) -> None:
        with self._workspace.changing():
            self._closed = True

    def state(self, user_ids: list[str], seen_version: str) -> Json:
        """Waits until there is something newer than what the page has seen."""
        workspace = self._workspace
        with workspace.lock:
            workspace.lock.wait_for(
                lambda: str(workspace.version) != seen_version or self._closed, POLL_SECONDS
            )
            people = {
                user_id: screen
                for user_id, screen in workspace.screens.items()
                if not (screen.member.is_bot or screen.member.deactivated)
            }
            shown = user_ids if user_ids and people.keys() >= {*user_ids} else self._first_shown(list(people))
            return {
                "version": workspace.version,
                "app": self._app(),
                "people": [_person(screen) for screen in people.values()],
                "shown": shown,
                "screens": {user_id: _screen(people[user_id]) for user_id in shown},
            }

    def act(self, request: Json) -> Json:
        try:
            return {"errors": self._perform(self._workspace.screens[request["user"]], request) or {}}
        except SlackWarning as warning:
            return {"warning": str(warning)}

    def upload(self, user_id: str, name: str, content: bytes) -> Json:
        return self._workspace.keep(File(name, content, user_id))

    def file(self, file_id: str) -> File:
        return self._workspace.files[file_id]

    def _perform(self, screen: Screen, request: Json) -> dict[str, str] | None:
        match request:
            case {"action": "send", "text": str(text)} if text.startswith("/"):
                self._client.command(screen, screen.dm, text)
            case {"action": "send", "text": str(text)}:
                self._client.say(screen, screen.dm, text)
            case {"action": "open", "tab": "home" | "messages" as tab}:
                self._client.open_tab(screen, tab)
            case {"action": "read"}:
                with self._workspace.changing():
                    screen.unread.clear()
            case {"action": "click", "source": str(source), "block_id": block_id, "action_id": action_id}:
                self._click(screen, source, block_id, action_id)
            case {"action": "submit", "source": str(source), "entries": dict(entries)}:
                return self._client.submit(screen, _view(screen, source), entries)
            case {"action": "close", "source": str(source)}:
                self._client.close_modal(screen, _view(screen, source))
            case _:
                raise ValueError("unknown action")
        return None

    def _click(self, screen: Screen, source_id: str, block_id: str, action_id: str) -> None:
        source = screen.dm.messages.get(source_id) or _view(screen, source_id)
        for button in source.controls():
            if (button.block_id, button.element["action_id"]) == (block_id, action_id):
                self._client.use(screen, source, button)
                return
        raise SlackWarning("That button is no longer there.")

    def _first_shown(self, everyone: list[str]) -> list[str]:
        chosen = filter(None, map(self._workspace.screen_by_email, self._side_by_side))
        return [screen.member.id for screen in chosen if screen.member.id in everyone] or everyone[:2]

    def _app(self) -> Json:
        app = self._workspace.app
        about = {"name": app.name, "description": app.description, "has_home": app.has_home}
        return about | {"commands": list(app.commands.values())}


def _view(screen: Screen, view_id: str) -> View:
    for view in (screen.modal, screen.home):
        if view and view.id == view_id:
            return view
    raise SlackWarning("That is no longer on the screen.")


def _person(screen: Screen) -> Json:
    return asdict(screen.member) | {"id": screen.member.id, "unread": screen.unread.total()}


def _screen(screen: Screen) -> Json:
    return {
        "messages": [_message(message) for message in screen.dm.messages.values()],
        "home": screen.home and _shown_view(screen.home),
        "modal": screen.modal and _shown_view(screen.modal),
    }


def _message(message: Message) -> Json:
    return {
        "id": message.ts,
        "from_bot": message.from_bot,
        "ephemeral": message.ephemeral,
        # Slack does not mark a card that its app has redrawn.
        "edited": "edited" in message.wire and not message.wire.get("blocks"),
        "files": [file["name"] for file in message.wire.get("files", [])],
        "blocks": _blocks(message),
    }


def _shown_view(view: View) -> Json:
    labels = {name: view.wire[name]["text"] for name in ("submit", "close") if view.wire[name]}
    return {"id": view.id, "title": view.title, "blocks": _blocks(view), **labels}


def _blocks(snapshot: Snapshot) -> list[Json]:
    return [asdict(block) for block in snapshot.drawn]
