"""Modals that are opened empty, within Slack's three seconds, and filled by a job."""

from slack_sdk.errors import SlackApiError

from bot.parts import Kit
from bot.slack.blocks import Block, paragraph
from bot.slack.client import error_code
from bot.slack.fields import notice
from bot.slack.incoming import Payload


def open_window(kit: Kit, click: Payload, title: str) -> str:
    """Returns its id."""
    opened = kit.client.views_open(
        trigger_id=click["trigger_id"], view=notice(title, [paragraph("One moment…")])
    )
    return str(opened["view"]["id"])


def fill_window(kit: Kit, view_id: str, title: str, blocks: list[Block]) -> None:
    try:
        kit.client.views_update(view_id=view_id, view=notice(title, blocks))
    except SlackApiError as error:
        if error_code(error) != "not_found":  # they have closed it
            raise
