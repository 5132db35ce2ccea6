"""The results of the last reconciliation. A row is deleted with the journal entry that it came from."""

from sqlalchemy import Column, Float, Table

from kontier.store.tables.schema import DecimalText, foreign_key, metadata, text

outcomes = Table(
    "outcomes",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    foreign_key("entry_id", "entries.id"),
    text("status"),  # empty once a person has overruled it
    Column("difference", DecimalText, nullable=False),
    text("reading"),  # JSON
    text("cause"),
    text("odds"),  # JSON: by line id, the classifier's odds for each account
)

questions = Table(
    "questions",
    metadata,
    foreign_key("line_id", "lines.id"),
    foreign_key("entry_id", "entries.id"),
    Column("settles", Float, nullable=False),
    text("chances"),  # JSON
)
