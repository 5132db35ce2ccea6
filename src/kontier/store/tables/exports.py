"""Export batches. A line names its batch in `lines.batch`."""

from sqlalchemy import Column, LargeBinary, Table

from kontier.store.tables.schema import Moment, allotted_id, count, link, metadata, text

batches = Table(
    "batches",
    metadata,
    allotted_id(),
    Column("at", Moment, nullable=False),
    text("user"),
    text("format"),
    text("state"),
    count("invoices"),
    count("lines"),
    text("totals"),  # JSON
)

# The files as they went out, so that writing a batch again gives the same bytes.
batch_files = Table(
    "batch_files",
    metadata,
    link("batch_id", "batches.id"),
    text("name"),
    Column("content", LargeBinary, nullable=False),
)

# The creditor numbers that a batch told the ledger about.
batch_creditors = Table("batch_creditors", metadata, link("batch_id", "batches.id"), text("creditor"))
