"""Matching people to Slack accounts."""
