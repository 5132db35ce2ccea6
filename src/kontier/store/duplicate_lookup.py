"""Finding the stored records and journal entries that others may repeat."""

import datetime
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Row,
    Table,
    case,
    cast,
    exists,
    func,
    or_,
    select,
    true,
)

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.stored import InvoiceSource
from kontier.matching.composition import signature
from kontier.matching.heads import Head, in_cents
from kontier.matching.overlap import Row as UnnumberedRow
from kontier.store import bulk
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.matching import records

_IS_OWN_RECORD = (invoices.c.source != InvoiceSource.JOURNAL.value) & invoices.c.id.not_in(
    select(records.c.invoice_id)
)
_TABLES = [InvoiceSource.TABLE.value, InvoiceSource.HISTORY.value]


class NumberedRecord(NamedTuple):
    """A stored record's document, and what its blocking keys are made of."""

    invoice_id: int
    file_id: int
    supplier_id: int
    number: str
    date: datetime.date | None


def has_documents(connection: Connection) -> bool:
    """Whether the books hold any invoice, a history's included."""
    return connection.scalar(select(invoices.c.id).limit(1)) is not None


def numbered_records(
    connection: Connection,
    numbers: Collection[str],
    supplier_ids: Collection[int],
    days: tuple[datetime.date, datetime.date] | None,
) -> set[NumberedRecord]:
    """The records with one of these numbers, and those of these suppliers within the days or undated."""
    found: set[NumberedRecord] = set()
    for table, invoice_id, counts in (
        (invoices, invoices.c.id, _IS_OWN_RECORD),
        (records, records.c.invoice_id, true()),
    ):
        query = select(invoice_id, *table.c["file_id", "supplier_id", "number", "date"]).where(counts)
        in_time = table.c.date.between(*days) | table.c.date.is_(None) if days else true()
        rows = chain(
            bulk.select_where_in(connection, query, table.c.number, numbers),
            bulk.select_where_in(connection, query.where(in_time), table.c.supplier_id, supplier_ids),
        )
        found.update(map(NumberedRecord._make, rows))
    return found


def unnumbered_rows(
    connection: Connection, days: Collection[datetime.date | None] | None
) -> list[UnnumberedRow]:
    """The tables' rows without a number, from the first to the last of these days, or all of them."""
    own = select(
        *invoices.c["id", "file_id", "supplier_id", "date"],
        *lines.c["description", "amount", "area", "account"],
    ).join_from(invoices, lines)
    rows = [
        unnumbered_row(row[0], row[1], row[2], row[3], InvoiceLine(*row[4:]))
        for row in connection.execute(own.where(_IS_OWN_RECORD, _is_unnumbered(invoices, days)))
    ]
    shared = select(*records.c["id", "file_id", "supplier_id", "date", "content"])
    for record_id, file_id, supplier_id, date, content in connection.execute(
        shared.where(_is_unnumbered(records, days))
    ):
        rows.append(
            unnumbered_row(
                record_id, file_id, supplier_id, date, msgspec.json.decode(content, type=Invoice).lines[0]
            )
        )
    return rows


def unnumbered_row(
    record_id: int, file_id: int, supplier_id: int, date: datetime.date | None, line: InvoiceLine
) -> UnnumberedRow:
    """A table's row without a number, which is a whole record."""
    return UnnumberedRow(record_id, file_id, supplier_id, date, signature(line), line.account)


def heads(connection: Connection, condition: ColumnElement[bool]) -> list[Head]:
    """The heads of the documents and stand-ins that meet a condition."""
    return list(map(_head, connection.execute(_HEADS.where(condition))))


def exported_receipts(connection: Connection) -> list[Head]:
    """The heads of the exported documents that have no number."""
    is_exported = exists().where(_OWN_LINE, lines.c.batch != 0)
    return heads(connection, IS_RECEIVED & (invoices.c.number == "") & is_exported)


def heads_like(
    connection: Connection,
    numbers: Iterable[str],
    days: Iterable[datetime.date],
    condition: ColumnElement[bool],
) -> set[Head]:
    """Like `heads`, for those with one of these numbers or dates."""
    rows = chain(
        bulk.select_where_in(connection, _HEADS.where(condition), invoices.c.number, numbers),
        bulk.select_where_in(connection, _HEADS.where(condition), invoices.c.date, days),
    )
    return set(map(_head, rows))


_AMOUNT, _OWN_LINE = cast(lines.c.amount, Double), lines.c.invoice_id == invoices.c.id
_BY_RATES = case(
    (
        func.count(lines.c.vat_rate) == func.count(),
        func.sum(_AMOUNT * (1 + cast(lines.c.vat_rate, Double) / 100)),
    )
)
_HEADS = select(
    *invoices.c["id", "supplier_id", "number", "date"],
    select(func.sum(_AMOUNT)).where(_OWN_LINE).scalar_subquery(),
    func.coalesce(cast(invoices.c.gross, Double), select(_BY_RATES).where(_OWN_LINE).scalar_subquery()),
    *invoices.c["source", "file_id", "currency", "link", "credit_note"],
)


def _head(row: Row[*tuple[Any, ...]]) -> Head:
    invoice_id, supplier_id, number, date, net, gross, source, file_id, currency, link, credit_note = row
    kind = DocumentKind(link) if link else DocumentKind.INVOICE
    return Head(
        invoice_id,
        supplier_id,
        number,
        date,
        in_cents(net, gross),
        InvoiceSource(source),
        file_id,
        currency,
        kind,
        credit_note,
    )


def _is_unnumbered(table: Table, days: Collection[datetime.date | None] | None) -> ColumnElement[bool]:
    is_row = (table.c.number == "") & table.c.source.in_(_TABLES)
    if days is None:
        return is_row
    dated = [day for day in days if day]
    in_time = [table.c.date.between(min(dated), max(dated))] if dated else []
    return is_row & or_(*in_time, *([table.c.date.is_(None)] if None in days else []))
