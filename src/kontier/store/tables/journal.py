"""The ledger's journal."""

from sqlalchemy import Column, Date, Table

from kontier.store.tables.schema import DecimalText, allocated_id, foreign_key, integer, metadata, text

entries = Table(
    "entries",
    metadata,
    allocated_id(),
    integer("file_id"),
    foreign_key("supplier_id", "suppliers.id", ondelete=None),
    text("number", index=True),
    Column("date", Date),
    foreign_key("invoice_id", "invoices.id", ondelete="SET NULL"),  # the invoice that it books
    foreign_key("stand_in_id", "invoices.id", ondelete="SET NULL"),  # the invoice made from it for learning
)

postings = Table(
    "postings",
    metadata,
    allocated_id(),
    foreign_key("entry_id", "entries.id"),
    text("account", holds="account"),
    Column("amount", DecimalText, nullable=False),
    text("role"),
    text("text"),
    text("area"),
    text("tax_key"),
    text("cost_centre"),
    Column("gross", DecimalText),
    Column("foreign_amount", DecimalText),
    text("currency"),
    integer("row"),
    text("tax_case"),
)
