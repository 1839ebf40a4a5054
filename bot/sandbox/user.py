"""The driver: one person at their keyboard, for tests and scripted tours."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from bot.sandbox import forms
from bot.sandbox.client import Client
from bot.sandbox.snapshots import Message, View
from bot.sandbox.workspace import Screen, Workspace

_Found = TypeVar("_Found")


class User:
    """An action returns once the app has acknowledged it, and raises `NotAcknowledged` if it doesn't."""

    def __init__(self, screen: Screen, workspace: Workspace, client: Client) -> None:
        self.id = screen.member.id
        self.channel = screen.member.channel
        self._screen = screen
        self._workspace = workspace
        self._client = client

    @property
    def messages(self) -> list[Message]:
        with self._workspace.lock:
            return list(self._screen.messages.values())

    @property
    def modal(self) -> View | None:
        return self._screen.modal

    @property
    def transcript(self) -> str:
        return "\n".join(self._quote(message) for message in self.messages) or "(no messages)"

    def say(self, text: str) -> Message:
        return self._client.say(self._screen, text)

    def share_file(self, name: str, text: str = "") -> Message:
        return self._client.say(self._screen, text, file_name=name)

    def redeliver(self, message: Message) -> None:
        self._client.redeliver(message)

    def edit(self, message: Message, text: str) -> Message:
        return self._client.edit(self._screen, message.ts, text)

    def delete(self, message: Message) -> None:
        self._client.delete(self._screen, message.ts)

    def command(self, text: str) -> None:
        self._client.command(self._screen, text)

    def click(self, message: Message | View, label: str, *, nth: int = 0) -> None:
        """Says yes to a confirm dialog. `nth` picks among buttons that share the label."""
        buttons = [button for button in message.clickable if button.label == label]
        if nth >= len(buttons):
            raise LookupError(f"There is no button {label!r} in {message!r}.")
        self._client.click(self._screen, message, buttons[nth])

    def submit(self, values: Mapping[str, str | None]) -> dict[str, str]:
        """Fills the modal's fields by their labels, and returns its errors by label."""
        modal = self._open_modal()
        errors = self._client.submit(self._screen, modal, forms.entries_by_label(modal, values))
        labels = {block["block_id"]: forms.label_of(block) for block in modal.inputs}
        return {labels[block_id]: error for block_id, error in errors.items()}

    def close_modal(self) -> None:
        self._client.close_modal(self._screen, self._open_modal())

    def open_home(self, *, timeout: float = 10) -> View:
        before = self._screen.home
        self._client.open_tab(self._screen, "home")
        return self._wait(lambda: None if self._screen.home is before else self._screen.home, "Home", timeout)

    def wait_for(
        self,
        pattern: str = "",
        *,
        button: str | None = None,
        after: Message | None = None,
        timeout: float = 10,
    ) -> Message:
        """The newest of the app's messages that fits. An edit does not make a message newer."""

        def fits(message: Message) -> bool:
            is_new = after is None or message.ts > after.ts
            has_button = button is None or button in message.buttons
            return message.from_bot and is_new and has_button and bool(re.search(pattern, message.text))

        wanted = f"message matching {pattern!r}" + (f" with the button {button!r}" if button else "")
        return self._wait(lambda: next(filter(fits, reversed(self.messages)), None), wanted, timeout)

    def wait_for_modal(self, pattern: str = "", *, timeout: float = 10) -> View:
        def find() -> View | None:
            return self.modal if self.modal and re.search(pattern, self.modal.text) else None

        return self._wait(find, "modal", timeout)

    def _open_modal(self) -> View:
        if self.modal is None:
            raise LookupError(f"{self._screen.member.name} has no modal open.")
        return self.modal

    def _wait(self, find: Callable[[], _Found | None], wanted: str, timeout: float) -> _Found:
        with self._workspace.lock:
            found = self._workspace.lock.wait_for(find, timeout)
        if found is None:
            name = self._screen.member.name
            raise TimeoutError(f"{name} saw no {wanted} in {timeout:g} s. The DM:\n{self.transcript}")
        return found

    def _quote(self, message: Message) -> str:
        author = self._workspace.names[message.wire["user"]]
        buttons = "".join(f" [{label}]" for label in message.buttons)
        return f"{author}: {message.text}{buttons}".replace("\n", "\n    ")
