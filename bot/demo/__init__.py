"""The real bot on the sample company, with the sandbox as its Slack."""
