"""Answers questions from the handbook."""
