"""Who works here, since when, and on which terms."""
