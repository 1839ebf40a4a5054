"""The durable queue, and the work that it runs."""
