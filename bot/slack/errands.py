"""The card on which an employee lets a tool act, or doesn't."""

from bot.slack import controls
from bot.slack.blocks import Message, bold, button, buttons, facts, paragraph, say, small_print
from graph.leave.drafts import Draft


def errand_card(draft: Draft) -> Message:
    errand = draft.errand
    assert errand
    if errand.outcome:
        return Message("About your request", [paragraph(errand.outcome)])
    if draft.ending:
        return say(f"{errand.title}: {draft.ending}. Nothing was sent or changed.")
    target = controls.Target(request=draft.id, revision=draft.revision).packed()
    blocks = [
        paragraph(bold(f"{errand.title}?")),
        *([facts(errand.details)] if errand.details else []),
        small_print("Nothing happens until you confirm."),
        buttons(
            button("Confirm", controls.CONFIRM, target, "primary"),
            button("Discard", controls.DISCARD, target),
        ),
    ]
    return Message("Please confirm", blocks)
