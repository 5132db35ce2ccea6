"""Export batches. A line names its batch in `lines.batch`."""

from sqlalchemy import Column, LargeBinary, Table

from kontier.store.tables.schema import UtcDateTime, allocated_id, foreign_key, integer, metadata, text

batches = Table(
    "batches",
    metadata,
    allocated_id(),
    Column("at", UtcDateTime, nullable=False),
    text("user"),
    text("format"),
    text("state"),
    integer("invoices"),
    integer("lines"),
    text("totals"),  # JSON
)

# The files as they went out, so that writing a batch again gives the same bytes.
batch_files = Table(
    "batch_files",
    metadata,
    foreign_key("batch_id", "batches.id"),
    text("name"),
    Column("content", LargeBinary, nullable=False),
)

# The creditor numbers that a batch told the ledger about.
batch_creditors = Table("batch_creditors", metadata, foreign_key("batch_id", "batches.id"), text("creditor"))

# Each document's entry as it went out.
batch_entries = Table(
    "batch_entries",
    metadata,
    foreign_key("batch_id", "batches.id"),
    foreign_key("invoice_id", "invoices.id"),
    text("entry"),  # JSON
)
