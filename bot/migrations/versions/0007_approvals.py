"""Cover, delegates, approvers' questions, and how long each approver has had a request."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    cover = "cover_id INTEGER CONSTRAINT fk_requests_cover_id REFERENCES people (id)"
    op.execute(f"ALTER TABLE requests ADD COLUMN {cover}")
    op.add_column("requests", sa.Column("escalated_to", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("requests", sa.Column("raised", sa.Boolean(), nullable=False, server_default=sa.false()))
    _fill(_create_askings())
    _create_delegations()
    _create_questions()


def _create_askings() -> sa.Table:
    askings = op.create_table(
        "askings",
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("since", _INSTANT, nullable=False),
        sa.Column("reminded_at", _INSTANT),
        sa.ForeignKeyConstraint(["request_id"], ["requests.id"], name="fk_askings_request_id"),
        sa.PrimaryKeyConstraint("request_id", "person_id", name="pk_askings"),
    )
    op.create_index("ix_askings_person_id", "askings", ["person_id"])
    return askings


def _fill(askings: sa.Table) -> None:
    waiting = sa.text(
        "SELECT id, asked, coalesce((SELECT max(at) FROM receipts"
        " WHERE request_id = requests.id AND kind = 'asked'), recorded_at) AS since"
        " FROM requests WHERE status = 'pending'"
    ).columns(asked=sa.JSON(), since=_INSTANT)
    rows = [
        {"request_id": row.id, "person_id": person_id, "since": row.since}
        for row in op.get_bind().execute(waiting)
        for person_id in row.asked
    ]
    op.bulk_insert(askings, rows)


def _create_delegations() -> None:
    op.create_table(
        "delegations",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("delegate_id", sa.Integer(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("ended_at", _INSTANT),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_delegations_person_id"),
        sa.ForeignKeyConstraint(["delegate_id"], ["people.id"], name="fk_delegations_delegate_id"),
        sa.PrimaryKeyConstraint("number", name="pk_delegations"),
        sa.UniqueConstraint("id", name="uq_delegations_id"),
    )
    op.create_index("ix_delegations_person_id", "delegations", ["person_id"])
    op.create_index("ix_delegations_delegate_id", "delegations", ["delegate_id"])


def _create_questions() -> None:
    op.create_table(
        "approver_questions",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("asker_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("asked_at", _INSTANT, nullable=False),
        sa.Column("reminded_at", _INSTANT),
        sa.Column("answer", sa.Text()),
        sa.ForeignKeyConstraint(["request_id"], ["requests.id"], name="fk_approver_questions_request_id"),
        sa.ForeignKeyConstraint(["asker_id"], ["people.id"], name="fk_approver_questions_asker_id"),
        sa.PrimaryKeyConstraint("number", name="pk_approver_questions"),
        sa.UniqueConstraint("id", name="uq_approver_questions_id"),
    )
    op.create_index("ix_approver_questions_request_id", "approver_questions", ["request_id"])
