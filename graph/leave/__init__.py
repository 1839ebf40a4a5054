"""The leave graph: from a message to a booking."""
