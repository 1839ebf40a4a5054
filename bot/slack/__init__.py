"""Slack's payloads in, Block Kit out."""
