"""Waiting out a passing fault. Every job is safe to run again from its start."""

import logging
import sqlite3
import time
from collections.abc import Callable
from http.client import HTTPException

import psycopg
import redis
import sqlalchemy.exc
from slack_sdk.errors import SlackApiError

from bot.slack.client import seconds_to_wait

_log = logging.getLogger(__name__)

# About half an hour in all: long enough for a restart of anything that the bot depends on.
_PAUSES_SECONDS = (0.5, 1, 2, 4, 8, 15, *[30] * 60)
_OUTAGES = (
    OSError,
    HTTPException,
    sqlalchemy.exc.OperationalError,
    sqlalchemy.exc.TimeoutError,
    sqlite3.OperationalError,
    psycopg.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)


def through_outages(key: str, work: Callable[[], None]) -> None:
    """Any other error is raised at once: waiting would only hold up the jobs behind this one."""
    for pause in _PAUSES_SECONDS:
        try:
            work()
            return
        except SlackApiError as error:
            if (asked := seconds_to_wait(error)) is None:
                raise
            _wait(key, error, max(pause, asked))
        except _OUTAGES as error:
            _wait(key, error, pause)
    work()


def _wait(key: str, error: Exception, seconds: float) -> None:
    _log.warning("Job %s met %s; trying again in %g s", key, type(error).__name__, seconds)
    time.sleep(seconds)
