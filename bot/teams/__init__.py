"""Who is out: answers, channel posts and calendar feeds."""
