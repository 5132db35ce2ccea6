"""Invoices and their lines. `file_id` is the file that brought one, and 0 where none did."""

from sqlalchemy import Column, Date, Integer, Table

from kontier.domain.stored import InvoiceSource
from kontier.store.tables.schema import DecimalText, allocated_id, flag, foreign_key, integer, metadata, text

invoices = Table(
    "invoices",
    metadata,
    allocated_id(),
    integer("file_id"),
    text("source", index=True),
    foreign_key("supplier_id", "suppliers.id", ondelete=None),
    text("number", index=True),
    Column("date", Date),
    text("currency"),
    flag("credit_note"),
    text("payment_method"),
    Column("due_date", Date),
    Column("service_date", Date),
    Column("gross", DecimalText),
    text("recipient"),  # JSON
    text("taxes"),  # JSON
    text("details"),  # JSON
    text("iban"),  # the first of the details' IBANs
    text("link", index=True),  # its kind, if it refers to other documents or they to it
)

lines = Table(
    "lines",
    metadata,
    allocated_id(),
    integer("file_id"),
    foreign_key("invoice_id", "invoices.id"),
    integer("position"),
    text("kind"),
    text("description"),
    Column("amount", DecimalText),
    text("area"),
    Column("vat_rate", DecimalText),
    text("article"),
    Column("quantity", DecimalText),
    text("account_hint"),
    text("account", index=True, holds="account"),
    text("tax_key"),
    text("cost_centre"),
    text("origin"),
    flag("once"),  # booked, but not learned from
    flag("postponed"),
    integer("batch"),  # the batch that exported it, or 0
    Column("revision", Integer, nullable=False, index=True),
    text("printed_key"),  # the tax key that a received invoice's file gave
    text("details"),  # JSON
)

# The coding of a line that needs more than the line's own columns, which then repeat its largest part.
parts = Table(
    "parts",
    metadata,
    foreign_key("line_id", "lines.id"),
    integer("position"),
    text("account", index=True, holds="account"),
    text("details"),  # JSON
)

IS_RECEIVED = invoices.c.source.in_(
    [InvoiceSource.TABLE.value, InvoiceSource.DOCUMENT.value, InvoiceSource.MANUAL.value]
)
"""The condition that an invoice was imported without accounts."""
