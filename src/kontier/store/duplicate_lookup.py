"""Finding the stored invoices and journal entries that an incoming file may repeat."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, Table, exists, or_, select

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.stored import InvoiceSource
from kontier.store import bulk
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines, parts


class KnownLine(NamedTuple):
    """A stored line as its file had it."""

    id: int
    position: int
    description: str
    amount: Decimal | None
    area: str
    account: str
    tax_key: str
    cost_centre: str
    origin: str
    has_parts: bool = False


@dataclass(slots=True, eq=False)
class KnownInvoice:
    """As much of a stored invoice as is needed to recognise it."""

    id: int
    file_id: int
    source: str
    supplier_id: int
    number: str
    date: datetime.date | None
    credit_note: bool
    gross: Decimal | None
    currency: str
    link: str
    lines: list[KnownLine] = field(default_factory=list)
    last_position: int = 0

    @property
    def kind(self) -> DocumentKind:
        """Its kind, except that a self-billed invoice may count as a plain one."""
        return DocumentKind(self.link or DocumentKind.INVOICE)


def candidate_invoices(connection: Connection, incoming: Sequence[Invoice]) -> list[KnownInvoice]:
    """The stored invoices with an incoming one's number, or unnumbered and in the same date range."""
    query = _WITH_LINES.where(invoices.c.source != InvoiceSource.JOURNAL.value)
    return _group_by_invoice(_rows_like(connection, query, invoices, incoming))


def received_invoices(connection: Connection) -> list[KnownInvoice]:
    """The stored invoices that have a number and were imported without accounts."""
    query = _WITH_LINES.where(IS_RECEIVED, invoices.c.number != "")
    return _group_by_invoice(connection.execute(query))


_WITH_LINES = select(
    *invoices.c["id", "file_id", "source", "supplier_id", "number", "date", "credit_note", "gross"],
    *invoices.c["currency", "link"],
    *lines.c["id", "position", "description"],
    lines.c.amount,
    *lines.c["area", "account", "tax_key", "cost_centre", "origin"],
    exists().where(parts.c.line_id == lines.c.id),
).join_from(invoices, lines)


def _rows_like(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    table: Table,
    incoming: Sequence[Invoice],
) -> Iterator[Row[*tuple[Any, ...]]]:
    if connection.scalar(select(table.c.id).limit(1)) is None:
        return iter(())
    numbers = (document.number for document in incoming if document.number)
    numbered = bulk.select_where_in(connection, query, table.c.number, numbers)
    days = {document.date for document in incoming if not document.number}
    dated = [day for day in days if day]
    date_conditions = [table.c.date.between(min(dated), max(dated))] if dated else []
    date_conditions += [table.c.date.is_(None)] if None in days else []
    unnumbered = (
        connection.execute(query.where(table.c.number == "", or_(*date_conditions))).all()
        if date_conditions
        else []
    )
    return chain(numbered, unnumbered)


def _group_by_invoice(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[KnownInvoice]:
    """Invoices from rows of `_WITH_LINES`."""
    by_id: dict[int, KnownInvoice] = {}
    for row in rows:
        invoice = by_id.get(row[0]) or by_id.setdefault(row[0], KnownInvoice(*row[:10]))
        line = KnownLine(*row[10:])
        invoice.last_position = max(invoice.last_position, line.position)
        invoice.lines.append(line)
    for invoice in by_id.values():
        invoice.lines.sort()
    return [by_id[invoice_id] for invoice_id in sorted(by_id)]
