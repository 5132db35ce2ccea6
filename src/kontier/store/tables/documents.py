"""What people say about whole documents. The invoices and their lines stay as their files printed them."""

from sqlalchemy import Column, Table, Text

from kontier.store.tables.schema import DecimalText, foreign_key, metadata, text

# Only a document that someone has handled has a row.
documents = Table(
    "documents",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    text("exclusion"),
    text("note"),
    text("question"),
    Column("exchange_rate", DecimalText),
    Column("paid_from", Text, info={"holds": "account"}),
    text("settlements"),  # JSON
)

# The deposit invoices that a person has named for a final invoice.
named_deposits = Table(
    "named_deposits",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    foreign_key("other_id", "invoices.id"),
)
