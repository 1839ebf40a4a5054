"""Connecting to Slack's Web API, and telling its passing faults from the rest."""

import ssl
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.errors import SetupError
from bot.settings import Settings

UNREACHABLE = {"users_not_found", "user_not_found", "user_disabled", "user_not_visible"}
# The bot can't post in that conversation, and waiting won't change that.
CLOSED = UNREACHABLE | {
    "cannot_dm_bot",
    "channel_not_found",
    "is_archived",
    "is_inactive",
    "not_in_channel",
    "restricted_action",
    "restricted_action_read_only_channel",
    "restricted_action_thread_only_channel",
    "user_not_in_channel",
}

_TIMEOUT_SECONDS = 10
_PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"}
# An admin must mend these, and the job can then go through.
_LOCKED_OUT = {"invalid_auth", "token_revoked", "token_expired", "account_inactive", "missing_scope"}
_WHERE = "It is on your app's page at api.slack.com/apps"


@dataclass(frozen=True)
class Workspace:
    client: WebClient
    name: str
    team_id: str
    enterprise_id: str | None
    scopes: frozenset[str] | None  # None when Slack didn't say


def check_slack_settings(settings: Settings, *, listening: bool) -> None:
    missing = []
    if not settings.slack_bot_token:
        missing.append(f"SLACK_BOT_TOKEN is not set. {_WHERE}, under OAuth & Permissions.")
    if listening and not (settings.slack_app_token or settings.slack_signing_secret):
        missing.append(
            f"SLACK_APP_TOKEN (for Socket Mode) or SLACK_SIGNING_SECRET (for HTTP) is not set. {_WHERE}, "
            "under Basic Information."
        )
    if missing:
        raise SetupError("\n".join([*missing, "To try hrdesk without Slack, run `hrdesk demo`."]))


@cache
def tls() -> ssl.SSLContext:
    """Without one, each call loads the certificates again, which takes a tenth of a second."""
    return ssl.create_default_context()


def connect(settings: Settings) -> Workspace:
    check_slack_settings(settings, listening=False)
    assert settings.slack_bot_token
    # The SDK's own retry would post twice after a lost reply.
    token, url = settings.slack_bot_token.get_secret_value(), settings.slack_api_url
    secure = tls() if url.startswith("https:") else None
    client = WebClient(token, base_url=url, timeout=_TIMEOUT_SECONDS, retry_handlers=[], ssl=secure)
    try:
        us = client.auth_test()
    except SlackApiError as error:
        raise SetupError(f"Slack refused SLACK_BOT_TOKEN ({error_code(error)}). {_WHERE}.") from None
    except (OSError, HTTPException) as error:
        raise SetupError(f"Can't reach Slack at {url}: {error}") from None
    granted = _header(us.headers, "x-oauth-scopes")
    scopes = frozenset(granted.split(",")) if granted else None
    return Workspace(client, us["team"], us["team_id"], us.get("enterprise_id"), scopes)


def error_code(error: SlackApiError) -> str:
    body = error.response if isinstance(error.response, dict) else error.response.data
    return str(body.get("error") if isinstance(body, dict) else None)


def seconds_to_wait(error: SlackApiError) -> int | None:
    """None when trying again can't help."""
    response = error.response
    # A reply that isn't JSON, such as a gateway's error page, comes as a plain dict.
    is_raw = isinstance(response, dict)
    status, headers = (
        (response["status"], response["headers"]) if is_raw else (response.status_code, response.headers)
    )
    if status < 500 and status != 429 and error_code(error) not in _PASSING | _LOCKED_OUT:
        return None
    asked = _header(headers, "retry-after") or ""
    return int(asked) if asked.isdigit() else 0


def _header(headers: dict[str, str], name: str) -> str | None:
    return next((value for key, value in headers.items() if key.lower() == name), None)
