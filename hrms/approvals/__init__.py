"""What keeps a request moving: stand-ins, questions, reminders and escalation."""
