"""Slack's accounts, the reading of its member list, and who can't be messaged."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _accounts()
    _listing()
    op.create_table(
        "unreachable_people",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("person_id", name="pk_unreachable_people"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_unreachable_people_person_id"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.alter_column("slack_posts", "key", type_=sa.Text(collation="C"))


def _accounts() -> None:
    op.create_table(
        "slack_accounts",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("email", sa.Text()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("zone", sa.Text()),
        sa.Column("is_guest", sa.Boolean(), nullable=False),
        sa.Column("is_deactivated", sa.Boolean(), nullable=False),
        sa.Column("heard_at", sa.Float(), nullable=False),
        sa.Column("in_doubt", sa.Boolean(), nullable=False),
        sa.Column("channel", sa.Text()),
        sa.Column("is_closed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_slack_accounts"),
    )
    op.create_index("ix_slack_accounts_email", "slack_accounts", ["email"])
    op.create_index("ix_slack_accounts_channel", "slack_accounts", ["channel"])


def _listing() -> None:
    listing = op.create_table(
        "slack_listing",
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("cursor", sa.Text()),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("is_wanted", sa.Boolean(), nullable=False),
        sa.Column("occasion", sa.Text(), nullable=False),
        sa.Column("begun_at", sa.Float(), nullable=False),
        sa.Column("not_before", sa.Float(), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True)),
    )
    never = {"stage": "done", "steps": 0, "is_wanted": True, "occasion": "", "begun_at": 0, "not_before": 0}
    op.bulk_insert(listing, [never])
