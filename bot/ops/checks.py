"""What `hrdesk doctor` looks at. Each check says what it found, or raises an error that holds the cure."""

from collections.abc import Callable

import yaml
from slack_sdk.errors import SlackApiError

from bot import resources
from bot.directory.listing import progress_of
from bot.directory.report import report_on
from bot.errors import SetupError
from bot.manifest import manifest_text
from bot.settings import Settings
from bot.slack.client import check_slack_settings, connect
from bot.slack.receiving import app_token_refused
from hrms.calendars.public import public_holidays
from hrms.leave.approvers import approvers
from hrms.people.directory import everyone
from hrms.policy.versions import policy_history
from hrms.record import Record
from hrms.wording import counted, listed


def _policy(_: Settings, record: Record) -> str:
    with record.open() as sitting:
        latest = policy_history(sitting).latest
    for code in filter(None, (location.holidays for location in latest.policy.locations.values())):
        public_holidays(code, record.clock().year)  # an upgrade may have retired it
    return (
        f"version {latest.number} for {latest.policy.company}, with {listed(list(latest.policy.leave_types))}"
    )


def _people(_: Settings, record: Record) -> str:
    with record.open() as sitting:
        history = policy_history(sitting)
        today, policy = history.company_today(sitting.now), history.current
        staff = [person for person in everyone(sitting) if not person.has_left_by(today)]
        top = [person for person in staff if person.terms_on(today).manager_id is None]
        stranded = [person.email for person in top if not approvers(sitting, person, policy, "manager")]
    if not any(person.may_operate for person in staff):
        raise SetupError("Nobody has the role hr or admin. Run `hrdesk admin add EMAIL`.")
    if policy.fallback_approver not in (None, *(person.email for person in staff)):
        raise SetupError(f"The fallback_approver, {policy.fallback_approver}, doesn't work here. Change it.")
    alone = f"; nobody can approve leave for {listed(stranded)} until they have a manager" if stranded else ""
    return f"{len(staff):,} on record{alone}"


def _slack(settings: Settings, _: Record) -> str:
    check_slack_settings(settings, listening=True)
    workspace = connect(settings)
    needed = set(yaml.safe_load(manifest_text())["oauth_config"]["scopes"]["bot"])
    if workspace.scopes is not None and (missing := sorted(needed - workspace.scopes)):
        raise SetupError(f"The app lacks {listed(missing)}. Paste manifest.yml again, and reinstall the app.")
    if settings.slack_app_token is None:
        return f"{workspace.name}, by HTTP (only a real event can prove the signing secret)"
    try:
        workspace.client.apps_connections_open(app_token=settings.slack_app_token.get_secret_value())
    except SlackApiError as error:
        raise app_token_refused(error) from None
    return f"{workspace.name}, by Socket Mode"


def _directory(_: Settings, record: Record) -> str:
    cure = "`hrdesk admin members` makes a people sheet of those in Slack who are not on record"
    with record.open() as sitting:
        if progress_of(sitting.db).read_at is None:
            return f"the bot has not read Slack's member list yet; {cure}"
        report = report_on(sitting)
    found = [f"{report.matched:,} matched to Slack"]
    found += (
        [f"{len(report.unreachable):,} can't be messaged (see /hr directory)"] if report.unreachable else []
    )
    found += [f"{cure} ({len(report.not_on_record):,})"] if report.not_on_record else []
    return "; ".join(found)


def _checkpoints(settings: Settings, record: Record) -> str:
    with resources.open_checkpointer(settings, record.engine) as saver:
        saver.get_tuple({"configurable": {"thread_id": "doctor"}})
    return "in Redis" if settings.redis_url else f"in {record.engine.dialect.name}"


def _handbook(settings: Settings, record: Record) -> str:
    embedder = resources.embedder(settings)
    embedder.vector("doctor")
    with resources.open_handbook(settings, record.engine, embedder) as handbook:
        if (summary := handbook.summary()) is None:
            raise SetupError("Nothing is indexed. Run `hrdesk handbook index SOURCE`.")
        handbook.warm_up()
    return f"{counted(summary.documents, 'document')} from {summary.source}"


def _model(settings: Settings, _: Record) -> str:
    if (model := resources.chat_model(settings)) is None:
        return "none is set, so messages are read locally and answers are quotations"
    try:
        model.invoke("Reply with one word.")
    except Exception as error:  # whatever the endpoint did, the cure is the same
        raise SetupError(
            f"{settings.hrdesk_model} did not answer ({type(error).__name__}). "
            "Check HRDESK_MODEL, OPENAI_API_KEY and OPENAI_BASE_URL."
        ) from None
    return f"{settings.hrdesk_model} answers"


CHECKS: dict[str, Callable[[Settings, Record], str]] = {
    "policy": _policy,
    "people": _people,
    "slack": _slack,
    "directory": _directory,
    "checkpoints": _checkpoints,
    "handbook": _handbook,
    "model": _model,
}
