"""The bot's own tables."""

from sqlalchemy import Column, Float, Integer, MetaData, Table, Text

from hrms.columns import CONSTRAINT_NAMES

metadata = MetaData(naming_convention=CONSTRAINT_NAMES)

# One row for each message, written before it is sent. It never holds the message's text.
posts = Table(
    "slack_posts",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("channel", Text, nullable=False, index=True),
    Column("ts", Text),  # NULL until Slack's reply has been heard
    Column(
        "begun_at", Float, nullable=False, index=True
    ),  # Unix time, on Slack's clock and not the business one
    Column("digest", Text, nullable=False),  # of what the message shows
    # A card is redrawn whenever its request changes:
    Column("request_id", Text, index=True),
    Column("approver_id", Integer),  # NULL on the employee's own card
    Column("step", Integer),
)

job_counter = Table("job_counter", metadata, Column("value", Integer, nullable=False))
