"""Finding who is away by date."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_index("ix_requests_person_id_last_day", "requests", ["person_id", "last_day"])
    op.create_index("ix_requests_last_day_first_day", "requests", ["last_day", "first_day"])
