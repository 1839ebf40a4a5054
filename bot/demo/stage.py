"""Setting the demo up, and clearing it away."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import SecretStr

from bot import resources
from bot.app import running_bot
from bot.cli.opening import open_record
from bot.errors import SetupError
from bot.manifest import manifest_text
from bot.sample import company
from bot.sandbox.members import Member
from bot.sandbox.sandbox import Sandbox
from bot.settings import Settings
from bot.slack.receiving import socket_mode
from hrms.policy.versions import policy_history
from hrms.record import Record

# All else is the demo's own, so that it can reach neither a real company's data nor real Slack.
_BORROWED = {
    "redis_url",
    "hrdesk_model",
    "openai_api_key",
    "openai_base_url",
    "hrdesk_embedding_dir",
    "hrdesk_now",
}
_USUAL_PORT = 8700


@dataclass(frozen=True)
class Stage:
    sandbox: Sandbox
    members: dict[str, Member]  # by e-mail address
    handbook_folder: Path


@contextmanager
def staged(outside: Settings, port: int | None) -> Iterator[Stage]:
    _bypass_proxies()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hrdesk-demo-")))
        borrowed = {name: getattr(outside, name) for name in _BORROWED}
        settings = Settings.model_construct(hrdesk_home=home, **borrowed)
        record = stack.enter_context(open_record(settings))
        members, folder = _furnish(settings, record)
        sandbox = stack.enter_context(_sandbox(members, port))
        settings.slack_api_url, settings.slack_bot_token = sandbox.api_url, SecretStr(sandbox.bot_token)
        prefix = stack.enter_context(_own_redis_keys(settings, home.name))
        bot = stack.enter_context(running_bot(settings, record, name="demo", redis_prefix=prefix))
        stack.enter_context(socket_mode(bot.bolt, sandbox.app_token))
        sandbox.wait_until_connected()
        yield Stage(sandbox, {member.email: member for member in members}, folder)


def _furnish(settings: Settings, record: Record) -> tuple[list[Member], Path]:
    company.load_company(record)
    folder = settings.hrdesk_home / "handbook"
    shutil.copytree(company.HANDBOOK, folder, copy_function=shutil.copyfile)  # a copy that may be edited
    with resources.open_handbook(settings, record.engine, resources.embedder(settings)) as handbook:
        handbook.reindex(str(folder))
    with record.open() as sitting:
        today = policy_history(sitting).company_today(sitting.now)
    return [Member(c.email, c.name, c.title, c.suggestions) for c in company.staff(today)], folder


def _sandbox(members: list[Member], port: int | None) -> Sandbox:
    manifest, pair = yaml.safe_load(manifest_text()), (company.EMPLOYEE, company.MANAGER)
    try:
        return Sandbox(manifest, members, port=_USUAL_PORT if port is None else port, side_by_side=pair)
    except OSError as error:
        if port is not None:
            raise SetupError(f"Can't listen on port {port} ({error.strerror}). Choose another.") from None
        return Sandbox(manifest, members, side_by_side=pair)


@contextmanager
def _own_redis_keys(settings: Settings, prefix: str) -> Iterator[str]:
    """A waiting thread never expires, so the demo's would stay in Redis for good."""
    yield prefix
    if settings.redis_url:
        from redis import Redis

        with Redis.from_url(settings.redis_url.get_secret_value()) as redis:
            for key in redis.scan_iter(f"{prefix}:*"):
                redis.delete(key)


def _bypass_proxies() -> None:
    others = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if others != "*":
        os.environ["no_proxy"] = ",".join(filter(None, [others, "127.0.0.1"]))
