"""This part's action ids. They are in messages that Slack keeps, so they never change."""

SHOW_CALENDAR = "teams.calendar"
TURN_CALENDAR = "teams.calendar.turn"  # numbered
SHOW_LINKS = "teams.links"
GIVE_LINK = "teams.links.give"
REVOKE_LINK = "teams.links.revoke"
