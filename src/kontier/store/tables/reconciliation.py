"""What the last reconciliation found. Rows go with the journal entry that they were worked out from."""

from sqlalchemy import Column, Float, Table

from kontier.store.tables.schema import Exact, link, metadata, text

outcomes = Table(
    "outcomes",
    metadata,
    link("invoice_id", "invoices.id"),
    link("entry_id", "entries.id"),
    text("status"),  # empty once a person has overruled it
    Column("difference", Exact, nullable=False),
    text("reading"),  # JSON
    text("cause"),
    text("odds"),  # JSON: by line id, the classifier's odds for each account
)

questions = Table(
    "questions",
    metadata,
    link("line_id", "lines.id"),
    link("entry_id", "entries.id"),
    Column("settles", Float, nullable=False),
    text("chances"),  # JSON
)
