"""Storing, reading and removing invoices with their lines."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, exists, func, select

from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.lines import Origin
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.stored import InvoiceSource, StoredInvoice, StoredLine
from kontier.store import bulk
from kontier.store.lines import of_invoices
from kontier.store.state import allot, as_json, next_id, raise_epoch, version
from kontier.store.tables.imports import files, originals
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import suppliers

PARTY = suppliers.c["name", "vat_id", "tax_code", "iban", "creditor"]
_HEAD = ("number", "date", "currency", "credit_note", "payment_method", "due_date", "service_date", "gross")
_LINE = (
    *("description", "amount", "area", "account", "tax_key", "cost_centre"),
    *("vat_rate", "article", "quantity", "account_hint"),
)


class NewInvoice(NamedTuple):
    """An invoice to store. Its supplier is the stored one, whatever the invoice says."""

    invoice: Invoice
    supplier_id: int
    source: InvoiceSource
    file_id: int = 0


class NewLine(NamedTuple):
    """A line to store as part of a stored invoice."""

    line: InvoiceLine
    invoice_id: int
    position: int
    file_id: int = 0


def add(connection: Connection, new: Sequence[NewInvoice], progress: Progress = silent) -> range:
    """Store invoices and return their ids. A table's lines arrive in row order."""
    ids = allot(connection, invoices, len(new))
    for start in range(0, len(new), bulk.ROWS_AT_ONCE):
        end = start + bulk.ROWS_AT_ONCE
        progress(ProgressStep.STORING_INVOICES, start, len(new))
        _add_heads(connection, new[start:end], ids[start:end])
    origin = Origin.JOURNAL if new and new[0].source is InvoiceSource.JOURNAL else Origin.HISTORY
    placed = [
        (line, invoice_id, position, each.file_id)
        for invoice_id, each in zip(ids, new, strict=True)
        for position, line in enumerate(each.invoice.lines, 1)
    ]
    placed.sort(key=lambda each: each[0].row)
    placed.sort(key=lambda each: each[3])
    add_lines(connection, placed, origin, progress)
    return ids


def add_lines(
    connection: Connection,
    placed: Sequence[tuple[InvoiceLine, int, int, int]],
    origin: Origin,
    progress: Progress = silent,
) -> range:
    """Store lines given like `NewLine`, and return their ids. `origin` is for those with an account."""
    ids, revision, booked = allot(connection, lines, len(placed)), version(connection).revision, origin.value
    for start in range(0, len(placed), bulk.ROWS_AT_ONCE):
        end = start + bulk.ROWS_AT_ONCE
        progress(ProgressStep.STORING_LINES, start, len(placed))
        items, invoice_ids, positions, file_ids = zip(*placed[start:end], strict=True)
        columns: dict[str, Sequence[Any]] = {
            **bulk.columns_of(items, *_LINE),
            "id": ids[start:end],
            "invoice_id": invoice_ids,
            "position": positions,
            "file_id": file_ids,
            "kind": ["" if each.kind is LineKind.ITEM else each.kind.value for each in items],
            "origin": [each.account and booked for each in items],
            "revision": [revision] * len(items),
        }
        bulk.insert(connection, lines, columns)
    return ids


def by_ids(connection: Connection, ids: Iterable[int]) -> list[StoredInvoice]:
    """These invoices in this order, without those that do not exist."""
    wanted = list(ids)
    grouped = defaultdict(list)
    for each in of_invoices(connection, wanted):
        grouped[each.line.invoice_id].append(each)
    query = (
        select(
            invoices,
            *PARTY,
            func.coalesce(files.c.name, "").label("file"),
            exists().where(originals.c.file_id == invoices.c.file_id).label("has_original"),
        )
        .join_from(invoices, suppliers)
        .outerjoin(files, files.c.id == invoices.c.file_id)
    )
    found = {
        row.id: _stored(row, grouped[row.id]) for row in bulk.among(connection, query, invoices.c.id, wanted)
    }
    return [found[each] for each in wanted if each in found]


def last_id(connection: Connection) -> int:
    """The id of the invoice stored last."""
    return next_id(connection, invoices) - 1


def remove(connection: Connection, ids: Iterable[int]) -> None:
    """Delete invoices with their lines."""
    for chunk in bulk.chunks(ids):
        connection.execute(invoices.delete().where(invoices.c.id.in_(chunk)))
        raise_epoch(connection)


def _add_heads(connection: Connection, new: Sequence[NewInvoice], ids: range) -> None:
    heads, supplier_ids, sources, file_ids = zip(*new, strict=True)
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of(heads, *_HEAD),
        "id": ids,
        "supplier_id": supplier_ids,
        "source": list(map(str, sources)),
        "file_id": file_ids,
        "recipient": [as_json(each.recipient) if each.recipient else "" for each in heads],
        "taxes": [as_json(each.taxes) if each.taxes else "" for each in heads],
    }
    bulk.insert(connection, invoices, columns)


def _stored(row: Row[*tuple[Any, ...]], its_lines: list[StoredLine]) -> StoredInvoice:
    its_lines.sort(key=lambda each: each.line.position)
    invoice = Invoice(
        **{name: getattr(row, name) for name in _HEAD},
        supplier=Party(row.name, row.vat_id, row.tax_code, row.iban, row.creditor),
        lines=tuple(
            InvoiceLine(kind=each.kind, **{name: getattr(each.line, name) for name in _LINE})
            for each in its_lines
        ),
        recipient=msgspec.json.decode(row.recipient, type=Party) if row.recipient else None,
        taxes=msgspec.json.decode(row.taxes or "[]", type=tuple[TaxTotal, ...]),
    )
    source = InvoiceSource(row.source)
    return StoredInvoice(
        row.id, source, row.supplier_id, invoice, tuple(its_lines), row.file_id, row.file, row.has_original
    )
