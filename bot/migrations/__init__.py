"""One Alembic history for the tables of every package."""
