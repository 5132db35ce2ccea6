"""Storing, reading and removing invoices with their lines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Select, Table, bindparam, exists, func, select

from kontier.domain.invoice_details import NO_DETAILS, NO_LINE_DETAILS, DocumentKind, InvoiceDetails
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.lines import Origin
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource, StoredInvoice, StoredLine
from kontier.store import bulk
from kontier.store.lines import of_invoices
from kontier.store.state import allocate_ids, as_json, start_new_epoch, version
from kontier.store.tables.imports import files, originals
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import suppliers

PARTY_COLUMNS = suppliers.c["name", "vat_id", "tax_code", "iban", "creditor"]
_HEADER_FIELDS = (
    "number",
    "date",
    "currency",
    "credit_note",
    "payment_method",
    "due_date",
    "service_date",
    "gross",
)
_LINE_FIELDS = (
    *("description", "amount", "area", "account", "tax_key", "cost_centre"),
    *("vat_rate", "article", "quantity", "account_hint"),
)
_BLANK = (NO_LINE_DETAILS, NO_DETAILS)  # `in` tries identity first, which is much faster than `==`
_DETAILS = msgspec.json.Decoder(InvoiceDetails)
_PARTY = msgspec.json.Decoder(Party)
_TAXES = msgspec.json.Decoder(tuple[TaxTotal, ...])


class NewLine(NamedTuple):
    """A line to store as part of a stored invoice. With an `id` of 0 it gets a new one."""

    line: InvoiceLine
    invoice_id: int
    position: int
    file_id: int = 0
    id: int = 0


def new_ids(connection: Connection, count: int) -> range:
    """Allocate ids for records, and for the documents that they make."""
    return allocate_ids(connection, invoices, count)


def add(connection: Connection, new: Sequence[Record], progress: Progress = silent) -> Sequence[int]:
    """Store records as documents of their own, and return their ids. A table's lines arrive in row order."""
    ids = _with_new_ids(connection, invoices, [record.id for record in new])
    for start in range(0, len(new), bulk.ROWS_AT_ONCE):
        end = start + bulk.ROWS_AT_ONCE
        progress(ProgressStep.STORING_INVOICES, start, len(new))
        bulk.insert(connection, invoices, _header_columns(new[start:end], ids[start:end]))
    origin = Origin.JOURNAL if new and new[0].source is InvoiceSource.JOURNAL else Origin.HISTORY
    new_lines = [
        (line, invoice_id, position, record.file_id, 0)
        for invoice_id, record in zip(ids, new, strict=True)
        for position, line in enumerate(record.invoice.lines, 1)
    ]
    new_lines.sort(key=lambda new_line: new_line[0].row)
    new_lines.sort(key=lambda new_line: new_line[3])  # by file id
    add_lines(connection, new_lines, origin, progress)
    return ids


def add_lines(
    connection: Connection,
    new_lines: Sequence[tuple[InvoiceLine, int, int, int, int]],
    origin: Origin,
    progress: Progress = silent,
) -> Sequence[int]:
    """Store lines, given as tuples like `NewLine`, and return their ids. Booked ones get `origin`."""
    ids = _with_new_ids(connection, lines, [new_line[4] for new_line in new_lines])
    revision, origin_text = version(connection).revision, origin.value
    for start in range(0, len(new_lines), bulk.ROWS_AT_ONCE):
        end = start + bulk.ROWS_AT_ONCE
        progress(ProgressStep.STORING_LINES, start, len(new_lines))
        items, invoice_ids, positions, file_ids, _ = zip(*new_lines[start:end], strict=True)
        columns: dict[str, Sequence[Any]] = {
            **bulk.columns_of(items, *_LINE_FIELDS),
            "id": ids[start:end],
            "invoice_id": invoice_ids,
            "position": positions,
            "file_id": file_ids,
            "kind": ["" if line.kind is LineKind.ITEM else line.kind.value for line in items],
            "origin": [line.account and origin_text for line in items],
            "revision": [revision] * len(items),
            "printed_key": ["" if line.account else line.tax_key for line in items],
            "details": ["" if line.details in _BLANK else as_json(line.details) for line in items],
        }
        bulk.insert(connection, lines, columns)
    return ids


@cache  # building the query costs more than running it
def _select_stored() -> Select[*tuple[Any, ...]]:
    return (
        select(
            *(column for column in invoices.c if column is not invoices.c.iban),
            *PARTY_COLUMNS,
            func.coalesce(files.c.name, "").label("file"),
            exists().where(originals.c.file_id == invoices.c.file_id).label("has_original"),
        )
        .join_from(invoices, suppliers)
        .outerjoin(files, files.c.id == invoices.c.file_id)
    )


def by_ids(connection: Connection, ids: Iterable[int]) -> list[StoredInvoice]:
    """These invoices in this order, without those that do not exist."""
    requested_ids = list(ids)
    lines_by_invoice = defaultdict(list)
    for stored_line in of_invoices(connection, requested_ids):
        lines_by_invoice[stored_line.line.invoice_id].append(stored_line)
    query = _select_stored()
    names = query.selected_columns.keys()  # a dictionary is read much faster than a row's attributes
    rows = (
        dict(zip(names, row, strict=True))
        for row in bulk.select_where_in(connection, query, invoices.c.id, requested_ids)
    )
    by_id = {row["id"]: _invoice_from_row(row, lines_by_invoice[row["id"]]) for row in rows}
    return [by_id[invoice_id] for invoice_id in requested_ids if invoice_id in by_id]


def existing_ids(connection: Connection, ids: Iterable[int]) -> set[int]:
    """Those of these ids that a document has."""
    return {row.id for row in bulk.select_where_in(connection, select(invoices.c.id), invoices.c.id, ids)}


def ids_with_number(connection: Connection, number: str) -> list[int]:
    """The ids of the invoices with this number, in ascending order. A blank number matches none."""
    query = select(invoices.c.id).where(invoices.c.number == number).order_by(invoices.c.id)
    return list(connection.scalars(query)) if number else []


def set_headers(connection: Connection, records: Sequence[Record]) -> None:
    """Give the document with each record's id that record's header, supplier and file."""
    if not records:
        return
    columns = _header_columns(records, [record.id for record in records])
    rows = [
        {"invoice" if name == "id" else name: column[index] for name, column in columns.items()}
        | detail_columns(record.invoice)
        for index, record in enumerate(records)
    ]
    connection.execute(invoices.update().where(invoices.c.id == bindparam("invoice")), rows)
    change = (
        lines.update()
        .where(lines.c.invoice_id == bindparam("invoice"))
        .values(revision=version(connection).revision)
    )
    connection.execute(change, [{"invoice": record.id, "file_id": record.file_id} for record in records])


def remove(connection: Connection, ids: Iterable[int]) -> None:
    """Delete invoices with their lines."""
    for chunk in bulk.chunks(ids):
        connection.execute(invoices.delete().where(invoices.c.id.in_(chunk)))
        start_new_epoch(connection)


def _with_new_ids(connection: Connection, table: Table, ids: Sequence[int]) -> Sequence[int]:
    """The ids, with a new one in place of each 0."""
    new = allocate_ids(connection, table, ids.count(0))
    remaining = iter(new)
    return new if len(new) == len(ids) else [given or next(remaining) for given in ids]


def _header_columns(new: Sequence[Record], ids: Sequence[int]) -> dict[str, Sequence[Any]]:
    headers, supplier_ids, sources, file_ids, _ = zip(*new, strict=True)
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of(headers, *_HEADER_FIELDS),
        "id": ids,
        "supplier_id": supplier_ids,
        "source": list(map(str, sources)),
        "file_id": file_ids,
        "recipient": [as_json(invoice.recipient) if invoice.recipient else "" for invoice in headers],
        "taxes": [as_json(invoice.taxes) if invoice.taxes else "" for invoice in headers],
    }
    if any(invoice.details is not NO_DETAILS for invoice in headers):
        rows = [detail_columns(invoice) for invoice in headers]
        columns |= {name: [row[name] for row in rows] for name in rows[0]}
    return columns


def detail_columns(invoice: Invoice) -> dict[str, str]:
    """An invoice's details as its columns hold them."""
    details = invoice.details
    paid_in_part = details.prepaid not in (0, invoice.gross)
    is_ordinary = details.kind in (DocumentKind.INVOICE, DocumentKind.SELF_BILLED)
    return {
        "details": "" if details in _BLANK else as_json(details),
        "iban": next(iter(details.ibans), ""),
        "link": "" if is_ordinary and not (details.references or paid_in_part) else details.kind.value,
    }


def _invoice_from_row(row: Mapping[str, Any], stored_lines: list[StoredLine]) -> StoredInvoice:
    stored_lines.sort(key=lambda stored_line: stored_line.line.position)
    invoice = Invoice(
        **{name: row[name] for name in _HEADER_FIELDS},
        supplier=Party(row["name"], row["vat_id"], row["tax_code"], row["iban"], row["creditor"]),
        lines=tuple(map(_as_imported, stored_lines)),
        recipient=_PARTY.decode(row["recipient"]) if row["recipient"] else None,
        taxes=_TAXES.decode(row["taxes"]) if row["taxes"] else (),
        details=_DETAILS.decode(row["details"]) if row["details"] else NO_DETAILS,
    )
    source, file = InvoiceSource(row["source"]), (row["file_id"], row["file"], row["has_original"])
    return StoredInvoice(row["id"], source, row["supplier_id"], invoice, tuple(stored_lines), *file)


def _as_imported(stored: StoredLine) -> InvoiceLine:
    """A line as its file gave it. The tax key of a decision is left out, since it follows from the coding."""
    line = stored.line
    values = {name: getattr(line, name) for name in _LINE_FIELDS}
    if line.origin in (None, Origin.DECISION):
        values["tax_key"] = stored.printed_key
    return InvoiceLine(**values, kind=stored.kind, details=stored.details)
