"""What has been said and done on each ticket."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from hrms.columns import Instant
from hrms.tables import metadata, tickets

Index("ix_tickets_open", *tickets.c["is_open", "is_confidential", "waiting_since"])
Index("ix_tickets_waiting", *tickets.c["is_chased", "waiting_since"])

ticket_entries = Table(
    "ticket_entries",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),  # chosen by the caller, so a repeat does nothing
    Column("ticket_id", ForeignKey("tickets.id"), nullable=False, index=True),
    Column("author_id", ForeignKey("people.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", Text),
    Column("recorded_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)
