"""Ordinary tickets beside confidential ones, their state, and their conversations."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    # An earlier ticket becomes confidential and open. It was answered directly, so it isn't waiting.
    for column in (
        sa.Column("is_confidential", sa.Boolean(), nullable=False, server_default=sa.true()),
        sa.Column("found", sa.Text()),
        sa.Column("channel", sa.Text()),
        sa.Column("last_readers", sa.JSON()),
        sa.Column("is_open", sa.Boolean(), nullable=False, server_default=sa.true()),
        sa.Column("waiting_since", sa.DateTime(timezone=True)),
        sa.Column("is_chased", sa.Boolean(), nullable=False, server_default=sa.false()),
    ):
        op.add_column("tickets", column)
    op.execute(
        "ALTER TABLE tickets ADD COLUMN claimed_by INTEGER"
        " CONSTRAINT fk_tickets_claimed_by REFERENCES people (id)"
    )
    op.create_index("ix_tickets_open", "tickets", ["is_open", "is_confidential", "waiting_since"])
    op.create_index("ix_tickets_waiting", "tickets", ["is_chased", "waiting_since"])

    op.create_table(
        "ticket_entries",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("recorded_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], name="fk_ticket_entries_ticket_id"),
        sa.ForeignKeyConstraint(["author_id"], ["people.id"], name="fk_ticket_entries_author_id"),
        sa.PrimaryKeyConstraint("number", name="pk_ticket_entries"),
        sa.UniqueConstraint("id", name="uq_ticket_entries_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_ticket_entries_ticket_id", "ticket_entries", ["ticket_id"])
