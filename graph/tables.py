"""What the graph keeps in SQL, so that a lost checkpoint loses nothing."""

from sqlalchemy import JSON, Boolean, Column, Date, Integer, MetaData, Table, Text

from hrms.columns import CONSTRAINT_NAMES, Instant

metadata = MetaData(naming_convention=CONSTRAINT_NAMES)

drafts = Table(
    "drafts",
    metadata,
    Column("number", Integer, primary_key=True),  # tells the newest, whatever the clock does
    Column("id", Text, nullable=False, unique=True),  # the thread's, and later the request's
    Column("person_id", Integer, nullable=False, index=True),
    Column("open", Boolean, nullable=False),
    Column("draft", JSON, nullable=False),
    Column("updated_at", Instant, nullable=False, index=True),
)

topics = Table(
    "topics",
    metadata,
    Column("person_id", Integer, primary_key=True, autoincrement=False),
    Column("topic", JSON, nullable=False),
    Column("updated_at", Instant, nullable=False),
)

# It names nobody, and has a day where others have an instant, so that HR can read it.
ratings = Table(
    "answer_ratings",
    metadata,
    Column("id", Text, primary_key=True),  # a digest that stands for the answer's message
    Column("day", Date, nullable=False),
    Column("question", Text, nullable=False),
    Column("helpful", Boolean, nullable=False),
)
