"""Requests, the checks on them, and balances."""
