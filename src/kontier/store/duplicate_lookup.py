"""What the books already hold of the invoices and entries that a file brings."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, Table, func, or_, select

from kontier.domain.invoices import Invoice
from kontier.domain.journal import JournalEntry
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.store import bulk, journal
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import entries


class KnownLine(NamedTuple):
    """A stored line as its file had it, before any split."""

    id: int
    position: int
    description: str
    amount: Decimal | None
    area: str
    account: str
    tax_key: str
    cost_centre: str
    origin: str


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
    lines: list[KnownLine] = field(default_factory=list)
    last_position: int = 0


def invoices_like(connection: Connection, incoming: Sequence[Invoice]) -> list[KnownInvoice]:
    """The invoices with these numbers, and those without a number from the same time."""
    query = _WITH_LINES.where(invoices.c.source != InvoiceSource.JOURNAL.value)
    return _grouped(_rows_like(connection, query, invoices, incoming))


def received(connection: Connection) -> list[KnownInvoice]:
    """The invoices with a number that came without accounts."""
    query = _WITH_LINES.where(IS_RECEIVED, invoices.c.number != "")
    return _grouped(connection.execute(query))


def entries_like(connection: Connection, incoming: Sequence[JournalEntry]) -> list[StoredEntry]:
    """The entries with these numbers, and those without a number from the same time."""
    rows = _rows_like(connection, select(entries.c.id), entries, incoming)
    return journal.by_ids(connection, [row.id for row in rows])


_WITH_LINES = select(
    *invoices.c["id", "file_id", "source", "supplier_id", "number", "date", "credit_note", "gross"],
    *lines.c["id", "position", "description"],
    func.coalesce(lines.c.whole_amount, lines.c.amount),
    *lines.c["area", "account", "tax_key", "cost_centre", "origin", "split_from"],
).join_from(invoices, lines)


def _rows_like(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    table: Table,
    incoming: Sequence[Invoice | JournalEntry],
) -> Iterator[Row[*tuple[Any, ...]]]:
    if connection.scalar(select(table.c.id).limit(1)) is None:
        return iter(())
    numbered = bulk.among(connection, query, table.c.number, (e.number for e in incoming if e.number))
    days = {each.date for each in incoming if not each.number}
    dated = [day for day in days if day]
    when = [table.c.date.between(min(dated), max(dated))] if dated else []
    when += [table.c.date.is_(None)] if None in days else []
    others = connection.execute(query.where(table.c.number == "", or_(*when))).all() if when else []
    return chain(numbered, others)


def _grouped(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[KnownInvoice]:
    found: dict[int, KnownInvoice] = {}
    for row in rows:
        invoice = found.get(row[0]) or found.setdefault(row[0], KnownInvoice(*row[:8]))
        line = KnownLine(*row[8:-1])
        invoice.last_position = max(invoice.last_position, line.position)
        if not row[-1]:
            invoice.lines.append(line)
    for invoice in found.values():
        invoice.lines.sort()
    return [found[key] for key in sorted(found)]
