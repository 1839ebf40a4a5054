"""Things that people ask for in words, but that a command does."""

import re

from graph.replies import Note

_COMMANDS = {
    r"\bdelegat\w+\b.*\bapprov|\bapprov\w+\b.*\bdelegat|\b(?:name|set|add) (?:up )?(?:a|my) delegate\b": (
        "To name someone who approves leave for you, type /hr delegate."
    ),
    r"\b(?:ics|ical)\b|\bcalendar (?:feed|link|sync)|\b(?:subscribe|sync)\b.*\bcalendar": (
        "For a private link that shows leave in your calendar app, type /hr calendar."
    ),
    r"^(?:please )?(?:approve|deny|reject|decline)(?: (?:all|it|them|that|L-\d+|[@\w]+['’]s \w+))*\W*$": (
        "Nothing has been decided: press Approve or Deny on the request's card. /hr waiting brings the cards."
    ),
}
_LONGEST = 80  # a longer message is about something else too


def pointer_for(text: str) -> Note | None:
    found = (Note(pointer) for cue, pointer in _COMMANDS.items() if re.search(cue, text, re.IGNORECASE))
    return next(found, None) if len(text) <= _LONGEST else None
