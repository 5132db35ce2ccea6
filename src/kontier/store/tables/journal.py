"""The ledger's journal."""

from sqlalchemy import Column, Date, Table

from kontier.store.tables.schema import Exact, allotted_id, count, link, metadata, text

entries = Table(
    "entries",
    metadata,
    allotted_id(),
    count("file_id"),
    link("supplier_id", "suppliers.id", ondelete=None),
    text("number", index=True),
    Column("date", Date),
    link("invoice_id", "invoices.id", ondelete="SET NULL"),  # the invoice that it books
    link("stand_in_id", "invoices.id", ondelete="SET NULL"),  # the invoice through which it teaches
)

postings = Table(
    "postings",
    metadata,
    allotted_id(),
    link("entry_id", "entries.id"),
    text("account", holds="account"),
    Column("amount", Exact, nullable=False),
    text("role"),
    text("text"),
    text("area"),
    text("tax_key"),
    text("cost_centre"),
    Column("gross", Exact),
    Column("foreign_amount", Exact),
    text("currency"),
    count("row"),
)
