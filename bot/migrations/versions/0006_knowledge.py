"""Uploads and HR's answers, the questions that were asked, and the sections that rules cite."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _additions()
    _questions()
    _entries()
    _citations()
    _untraceable_ratings()


def _additions() -> None:
    op.create_table(
        "handbook_additions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("placement", sa.JSON(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.Column("passages", sa.JSON(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.UniqueConstraint("kind", "key", name="uq_handbook_additions_kind_key"),
        sqlite_autoincrement=True,
    )


def _questions() -> None:
    op.create_table(
        "questions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_questions"),
        sa.UniqueConstraint("digest", name="uq_questions_digest"),
    )
    op.create_index("ix_questions_day", "questions", ["day"])


def _entries() -> None:
    op.create_table(
        "entries",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("location", sa.Text()),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("ticket_id", sa.Text()),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_entries"),
        sa.UniqueConstraint("id", name="uq_entries_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_entries_ticket_id", "entries", ["ticket_id"])


def _citations() -> None:
    op.create_table(
        "citations",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("agreed", sa.JSON()),
        sa.Column("found", sa.JSON()),
        sa.Column("outstanding", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_citations"),
        sqlite_autoincrement=True,
    )


def _untraceable_ratings() -> None:
    """A rating's id was a digest of who clicked on which message."""
    op.add_column("answer_ratings", sa.Column("digest", sa.Text()))
    op.create_index("ix_answer_ratings_digest", "answer_ratings", ["digest"], unique=True)
    db = op.get_bind()
    for old in db.scalars(sa.text("SELECT id FROM answer_ratings")).all():
        db.execute(
            sa.text("UPDATE answer_ratings SET id = :new WHERE id = :old"), {"old": old, "new": uuid4().hex}
        )
    db.execute(sa.text("UPDATE answer_ratings SET question = '' WHERE helpful"))
