"""Waiting out an outage. Every job is safe to run again from its start."""

import logging
import sqlite3
import ssl
import time
from collections.abc import Callable
from http.client import HTTPException
from itertools import chain, repeat
from urllib.error import URLError

import psycopg
import redis.exceptions
import sqlalchemy.exc
from slack_sdk.errors import SlackApiError

from bot.slack.client import error_code, seconds_to_wait

_log = logging.getLogger(__name__)

_PAUSES_SECONDS = (0.5, 1, 2, 4, 8, 15, 30)  # and the last again, from then on
_OUTAGES = (
    ConnectionError,
    TimeoutError,
    URLError,
    ssl.SSLError,
    HTTPException,
    sqlalchemy.exc.OperationalError,
    sqlalchemy.exc.TimeoutError,
    sqlite3.OperationalError,
    psycopg.OperationalError,
    redis.exceptions.ConnectionError,
    redis.exceptions.TimeoutError,
    redis.exceptions.ResponseError,  # read-only, out of memory, or unable to save
)


def through_outages(key: str, work: Callable[[], None]) -> None:
    """However long it takes: Slack never resends what was acknowledged, so to give up is to lose it.

    Any other error is raised at once, since waiting would only hold up the jobs behind this one.
    """
    for pause in chain(_PAUSES_SECONDS, repeat(_PAUSES_SECONDS[-1])):
        try:
            work()
            return
        except SlackApiError as error:
            if (asked := seconds_to_wait(error)) is None:
                raise
            _wait(key, f"Slack's {error_code(error)}", max(pause, asked))
        except _OUTAGES as error:
            _wait(key, f"{type(error).__module__}.{type(error).__name__}", pause)


def _wait(key: str, cause: str, seconds: float) -> None:
    _log.warning("Job %s met %s; trying again in %g s", key, cause, seconds)
    time.sleep(seconds)
