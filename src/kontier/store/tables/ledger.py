"""Accounts and suppliers. `file_id` is the file that first named one, and 0 where a person did."""

from sqlalchemy import Column, Table, Text

from kontier.store.tables.schema import DecimalText, allocated_id, flag, foreign_key, integer, metadata, text

accounts = Table(
    "accounts",
    metadata,
    Column("number", Text, primary_key=True),
    text("name"),
    text("description"),
    flag("closed"),
    text("successor", holds="account"),
    integer("file_id"),
    text("kind"),
    Column("deductible", DecimalText),
)

# Names are distinct. Invoices that name no supplier belong to the one whose name is empty.
suppliers = Table(
    "suppliers",
    metadata,
    allocated_id(),
    text("name", index=True),
    text("vat_id"),
    text("tax_code"),
    text("iban"),
    text("creditor"),
    integer("file_id"),
)

# The other names and identifiers under which a supplier has appeared.
aliases = Table(
    "aliases",
    metadata,
    foreign_key("supplier_id", "suppliers.id"),
    text("name"),
    text("vat_id"),
    text("tax_code"),
    text("iban"),
    text("creditor"),
    integer("file_id"),
)
