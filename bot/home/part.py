"""What this part adds to the bot."""

from typing import Literal

from slack_bolt import App

from bot.home.help import examples
from bot.jobs.kinds import Job
from bot.parts import Kit, Part
from bot.slack import notices
from bot.slack.answers import request_blocks
from bot.slack.balances import balance_blocks
from bot.slack.blocks import heading, paragraph
from bot.slack.identity import Stranger
from bot.slack.incoming import Payload
from graph import lookups
from hrms.leave.account import load_account


class ShowHome(Job):
    is_awaited = False

    kind: Literal["show_home"] = "show_home"
    user: str


def part(kit: Kit) -> Part:
    def opened(body: Payload, event: Payload) -> None:
        if event.get("tab") == "home":
            kit.queue.add(ShowHome(key=f"home:{body['event_id']}", user=event["user"]))

    def listen(app: App) -> None:
        app.event("app_home_opened")(opened)

    def show(job: ShowHome) -> None:
        person = kit.identity.person_for(job.user)
        if isinstance(person, Stranger):
            kit.sender.show_home(job.user, {"type": "home", "blocks": notices.stranger_notice(person).blocks})
            return
        with kit.record.open() as sitting:
            account = load_account(sitting, person.id)
            balances, requests = lookups.balances(account), lookups.requests(sitting, account)
        blocks = [
            heading("Your leave balance"),
            *balance_blocks(balances),
            heading("Your requests"),
            *request_blocks(requests),
            heading("Ask me"),
            paragraph("In the Messages tab, write something like:"),
            examples([balance.label for balance in balances.types]),
        ]
        kit.sender.show_home(job.user, {"type": "home", "blocks": blocks})

    return Part(listen, jobs={ShowHome: show})
