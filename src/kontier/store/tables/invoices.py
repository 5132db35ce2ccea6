"""Invoices and their lines. `file_id` is the file that brought one, and 0 where none did."""

from sqlalchemy import Column, Date, Integer, Table

from kontier.domain.stored import InvoiceSource
from kontier.store.tables.schema import Exact, allotted_id, count, flag, link, metadata, text

invoices = Table(
    "invoices",
    metadata,
    allotted_id(),
    count("file_id"),
    text("source", index=True),
    link("supplier_id", "suppliers.id", ondelete=None),
    text("number", index=True),
    Column("date", Date),
    text("currency"),
    flag("credit_note"),
    text("payment_method"),
    Column("due_date", Date),
    Column("service_date", Date),
    Column("gross", Exact),
    text("recipient"),  # JSON
    text("taxes"),  # JSON
)

lines = Table(
    "lines",
    metadata,
    allotted_id(),
    count("file_id"),
    link("invoice_id", "invoices.id"),
    count("position"),
    text("kind"),
    text("description"),
    Column("amount", Exact),
    text("area"),
    Column("vat_rate", Exact),
    text("article"),
    Column("quantity", Exact),
    text("account_hint"),
    text("account", index=True, holds="account"),
    text("tax_key"),
    text("cost_centre"),
    text("origin"),
    flag("once"),  # booked without teaching
    flag("postponed"),
    count("batch"),  # the export that it went out in
    count("split_from"),  # the line that it was cut from
    Column("whole_amount", Exact),  # before parts were cut from it
    Column("revision", Integer, nullable=False, index=True),
)

IS_RECEIVED = invoices.c.source.in_(
    [InvoiceSource.TABLE.value, InvoiceSource.DOCUMENT.value, InvoiceSource.MANUAL.value]
)
"""The invoices that came without accounts."""
