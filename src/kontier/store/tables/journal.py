"""The ledger's journal."""

from sqlalchemy import Column, Date, Table

from kontier.store.tables.schema import DecimalText, allocated_id, flag, foreign_key, integer, metadata, text

# Every file's entries as it had them. The links and `replaced_by` are derived.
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
    text("made"),  # its file's creation stamp
    flag("own_export"),
    integer("replaced_by"),  # the version that counts in its place
    integer("part_of"),  # the entry of several invoices that it was taken from
    integer("record_id"),  # the record of a history that it was made from
)

COUNTS = (entries.c.replaced_by == 0) & (entries.c.part_of == 0)
"""The condition that an entry is part of the journal as it stands."""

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

# Derived: each received invoice beside the entries that book it.
comparisons = Table(
    "comparisons",
    metadata,
    foreign_key("invoice_id", "invoices.id"),
    text("basis"),  # the invoice's net amount in cents, and the entries' ids
    Column("expected", DecimalText),  # this and the next, where the ledger has another amount
    Column("booked", DecimalText),
    text("corrections"),  # JSON: the bookings of each corrected line, before and after
    text("expected_creditor"),  # this and the next, where it has another creditor
    text("booked_creditor"),
)
