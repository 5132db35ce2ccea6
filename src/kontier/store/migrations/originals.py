"""Giving e-invoices of format 0001 their printed details, by reading their originals again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Table, bindparam, select

from kontier.domain.files import Source
from kontier.domain.invoice_details import NO_LINE_DETAILS
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.formats.reading import read
from kontier.store import bulk
from kontier.store.invoices import by_ids, detail_columns
from kontier.store.state import as_json
from kontier.store.tables.imports import originals
from kontier.store.tables.invoices import invoices, lines

_INVOICES_AT_ONCE = 200


def add_printed_details(connection: Connection) -> None:
    """Fill in the details and the recipient. Lines and totals stay, and so does an unreadable invoice."""
    query = select(invoices.c.id).where(invoices.c.source == InvoiceSource.DOCUMENT.value)
    for ids in bulk.chunks(connection.scalars(query.order_by(invoices.c.id)).all(), _INVOICES_AT_ONCE):
        pairs = list(_with_reread(connection, by_ids(connection, ids)))
        _update(connection, invoices, [_invoice_columns(stored, reread) for stored, reread in pairs])
        _update(connection, lines, [row for stored, reread in pairs for row in _line_columns(stored, reread)])


def _with_reread(
    connection: Connection, stored_invoices: Sequence[StoredInvoice]
) -> Iterator[tuple[StoredInvoice, Invoice]]:
    """Each invoice beside today's reading of it. A file may hold several, even with one number."""
    by_file = defaultdict(list)
    for stored in stored_invoices:
        by_file[stored.file_id].append(stored)
    for file_id, own_invoices in by_file.items():
        content = connection.scalar(select(originals.c.content).where(originals.c.file_id == file_id))
        reread = read(Source(own_invoices[0].file, content)).invoices if content else ()
        for stored in own_invoices:
            old = stored.invoice
            alike = [new for new in reread if (new.number, new.date) == (old.number, old.date)]
            if alike:
                yield stored, min(alike, key=lambda new: abs(new.net - old.net))


def _invoice_columns(stored: StoredInvoice, reread: Invoice) -> dict[str, Any]:
    recipient = reread.recipient or stored.invoice.recipient
    return {"row": stored.id, "recipient": as_json(recipient) if recipient else "", **detail_columns(reread)}


def _line_columns(stored: StoredInvoice, reread: Invoice) -> Iterator[dict[str, Any]]:
    """The details of those lines that are read with the same amount and rate as before."""
    alike: dict[object, list[InvoiceLine]] = defaultdict(list)
    for line in reread.lines:
        alike[line.amount, line.vat_rate].append(line)
    for old in (stored_line.line for stored_line in stored.lines):
        if candidates := alike[old.amount, old.vat_rate]:
            new = next((line for line in candidates if line.description == old.description), candidates[0])
            candidates.remove(new)
            if new.details != NO_LINE_DETAILS:
                yield {"row": old.id, "details": as_json(new.details)}


def _update(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.update().where(table.c.id == bindparam("row")), rows)
