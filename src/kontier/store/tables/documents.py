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

# A person's word that two records belong together, such as a final invoice and a deposit.
matches = Table(
    "matches",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    foreign_key("other_id", "invoices.id"),
    text("kind"),
)
