"""The hrdesk command."""
