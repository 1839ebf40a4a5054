"""The test company's Slack workspace."""

import yaml

from bot.manifest import manifest_text
from bot.sandbox.members import Member
from bot.sandbox.sandbox import Sandbox
from tests.support.company import PEOPLE

TRIP = "Earned leave 16 to 18 Nov, family trip"
TRIP_DAYS = ("2026-11-16", "2026-11-18")


class Office(Sandbox):
    def __init__(self):
        members = [Member(*row.split(",")[:2]) for row in PEOPLE]
        # Slack's three seconds are not under test, and a busy machine must not fail these.
        super().__init__(yaml.safe_load(manifest_text()), members, ack_seconds=30)

    def __getitem__(self, name):
        return self.user(f"{name}@example.com")

    def ask(self, name, text, pattern="", button=None):
        """The bot's reply to a message or a command."""
        user = self[name]
        last = next(reversed(user.messages), None)
        user.command(text) if text.startswith("/") else user.say(text)
        return user.wait_for(pattern, button=button, after=last, timeout=30)

    def submit(self, name, text=TRIP, approver="mira"):
        """Returns the approver's card."""
        last = next(reversed(self[approver].messages), None)
        self[name].click(self.ask(name, text, button="Confirm"), "Confirm")
        return self[approver].wait_for(button="Approve", after=last, timeout=30)

    def heard(self, name):
        return [message.text for message in self[name].messages if message.from_bot]
