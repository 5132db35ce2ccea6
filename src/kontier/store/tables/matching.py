"""Records, what people have said about their matches, and the doubts that remain."""

from sqlalchemy import Column, Date, Table

from kontier.store.tables.schema import allocated_id, flag, foreign_key, integer, metadata, text

# What each file said about a document that has several records. Any other document is its own only record,
# so both take their ids from the invoices' counter.
records = Table(
    "records",
    metadata,
    allocated_id(),
    foreign_key("invoice_id", "invoices.id"),
    integer("file_id"),
    text("source"),
    foreign_key("supplier_id", "suppliers.id", ondelete=None),
    text("number", index=True),
    Column("date", Date),
    text("content"),  # JSON: the invoice
    text("work"),  # JSON: the lines' ids and what people had done, when it last led a document
)

# A person's word on two records, on a record and a journal entry, or on the overlap of two files.
verdicts = Table("verdicts", metadata, text("kind"), integer("one_id"), integer("other_id"), flag("same"))

# Derived: the documents that a waiting one may repeat.
suspicions = Table(
    "suspicions",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    foreign_key("other_id", "invoices.id"),
    text("reason"),
)

# Derived: the equal rows of two files that overlap or may do so, as records or as journal entries.
file_overlaps = Table(
    "file_overlaps",
    metadata,
    text("kind"),
    integer("file_id"),
    integer("other_file_id"),
    text("pairs"),  # JSON: the ids of the records or entries
    flag("proved"),
)
