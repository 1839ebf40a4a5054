"""manifest.yml asks for all that the bot uses, and for nothing else."""

import re
from pathlib import Path
from unittest.mock import Mock

import yaml
from slack_sdk import WebClient

import bot
from bot.app import parts_of
from bot.manifest import manifest_text
from bot.sandbox.scopes import SCOPE_OF_EVENT, SCOPE_OF_METHOD

MANIFEST = yaml.safe_load(manifest_text())
EVENTS = MANIFEST["settings"]["event_subscriptions"]["bot_events"]


def registered(kind):
    app = Mock()
    for part in parts_of(Mock(), Mock()):
        part.listen(app)
    return [call.args[0] for call in getattr(app, kind).call_args_list]


def methods_called():
    sources = [path for path in Path(bot.__file__).parent.rglob("*.py") if "sandbox" not in path.parts]
    names = {
        name for path in sources for name in re.findall(r"\.(\w+_\w+)\(", path.read_text(encoding="utf-8"))
    }
    return {name.replace("_", ".") for name in names if hasattr(WebClient, name) and not name.startswith("_")}


def test_the_events_are_those_that_are_listened_for():
    assert sorted(event.partition(".")[0] for event in EVENTS) == sorted(registered("event"))


def test_the_commands_are_those_that_are_listened_for():
    assert [command["command"] for command in MANIFEST["features"]["slash_commands"]] == registered("command")


def test_the_scopes_are_the_fewest_that_will_do():
    needed = {SCOPE_OF_METHOD[method] for method in methods_called()} | {
        SCOPE_OF_EVENT[event] for event in EVENTS
    }
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == needed - {None} | {"commands"}


def test_people_can_type_click_and_see_home():
    assert MANIFEST["settings"]["interactivity"] == {"is_enabled": True}
    assert MANIFEST["features"]["app_home"] == {
        "home_tab_enabled": True,
        "messages_tab_enabled": True,
        "messages_tab_read_only_enabled": False,
    }
