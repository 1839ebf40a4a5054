"""Hours and half days, changes to leave, HR's adjustments, undoing a batch, and payslips."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_reference("batches", "actor_id", "INTEGER", "people")
    op.add_column("batches", sa.Column("reason", sa.Text()))
    op.add_column("batches", sa.Column("overwritten", sa.JSON()))
    _add_reference("batches", "undone_in", "INTEGER", "batches")

    op.add_column("terms", sa.Column("halves", sa.JSON()))
    op.add_column("openings", sa.Column("unit", sa.Text(), nullable=False, server_default="days"))
    op.add_column("company_holidays", sa.Column("part", sa.Text(), nullable=False, server_default="full"))

    _add_reference("requests", "voided_in", "INTEGER", "batches")
    _add_reference("requests", "replaces", "TEXT", "requests")
    op.add_column(
        "requests", sa.Column("open_ended", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("requests", sa.Column("kept", sa.JSON()))
    op.add_column("requests", sa.Column("exceptions", sa.JSON()))
    op.create_index("ix_requests_open_ended", "requests", ["open_ended"])

    _create_facts(
        "adjustments",
        sa.Column("leave_type", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("amount", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("expires", sa.Date()),
    )
    _create_facts(
        "payslips",
        sa.Column("period", sa.Date(), nullable=False),
        sa.Column("currency", sa.Text()),
        sa.Column("lines", sa.JSON(), nullable=False),
    )


def _add_reference(table: str, column: str, kind: str, target: str) -> None:
    """In plain SQL, which both databases take. Alembic would have SQLite copy the whole table."""
    constraint = f"CONSTRAINT fk_{table}_{column} REFERENCES {target} (id)"
    op.execute(f"ALTER TABLE {table} ADD COLUMN {column} {kind} {constraint}")


def _create_facts(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        *columns,
        sa.Column("recorded_in", sa.Integer(), nullable=False),
        sa.Column("voided_in", sa.Integer()),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=f"fk_{name}_person_id"),
        sa.ForeignKeyConstraint(["recorded_in"], ["batches.id"], name=f"fk_{name}_recorded_in"),
        sa.ForeignKeyConstraint(["voided_in"], ["batches.id"], name=f"fk_{name}_voided_in"),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )
    op.create_index(f"ix_{name}_person_id", name, ["person_id"])
