"""Who has Home open, and who has been warned of days that lapse."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "home_visits",
        sa.Column("slack_id", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.Float(), nullable=False),
        sa.Column("drawings", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.PrimaryKeyConstraint("slack_id", name="pk_home_visits"),
    )
    op.create_index("ix_home_visits_person_id", "home_visits", ["person_id"])
    op.create_index("ix_home_visits_seen_at", "home_visits", ["seen_at"])
    op.create_table(
        "lapse_watch",
        sa.Column("person_id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("look_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("warned", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_lapse_watch_person_id"),
        sa.PrimaryKeyConstraint("person_id", name="pk_lapse_watch"),
    )
    op.create_index("ix_lapse_watch_look_at", "lapse_watch", ["look_at"])
