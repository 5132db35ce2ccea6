"""Reading and writing the records of documents.

A document that only one file has spoken of is its own record, so a large history is stored once.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, select

from kontier.domain.documents import UNHANDLED, Handling
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.lines import Booking, Origin
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource, StoredInvoice, StoredLine
from kontier.store import bulk, invoices
from kontier.store.state import as_json
from kontier.store.tables.invoices import invoices as invoice_rows
from kontier.store.tables.matching import records
from kontier.store.tables.trail import trail
from kontier.store.trail import PreviousLineState

_INVOICE = msgspec.json.Decoder(Invoice)


@dataclass(frozen=True, slots=True)
class Work:
    """The lines that a record had while it led a document, and what people had said about that."""

    lines: tuple[StoredLine, ...] = ()
    handling: Handling = UNHANDLED


NO_WORK = Work()


@dataclass(eq=False)
class RecordedDocument:
    """A document with its records, and by record id the work that waits for one to lead again."""

    stored: StoredInvoice
    records: list[Record]
    work: dict[int, Work] = field(default_factory=dict)

    @cached_property
    def lead(self) -> Record:
        """The record that the document's facts come from."""
        return next(
            (record for record in self.records if record.file_id == self.stored.file_id), self.records[0]
        )

    @cached_property
    def is_exported(self) -> bool:
        """Whether it is in a batch."""
        return any(line.batch for line in self.stored.lines)


def load(connection: Connection, invoice_ids: Iterable[int]) -> list[RecordedDocument]:
    """These documents with their records. Stand-ins have none, and are left out."""
    documents = {
        stored.id: RecordedDocument(stored, [])
        for stored in invoices.by_ids(connection, sorted(set(invoice_ids)))
        if stored.source is not InvoiceSource.JOURNAL
    }
    query = select(*records.c["id", "invoice_id", "file_id", "source", "supplier_id", "content", "work"])
    rows = bulk.select_where_in(connection, query.order_by(records.c.id), records.c.invoice_id, documents)
    for record_id, invoice_id, file_id, source, supplier_id, content, work in rows:
        document = documents[invoice_id]
        document.records.append(
            Record(_INVOICE.decode(content), supplier_id, InvoiceSource(source), file_id, record_id)
        )
        if work:
            document.work[record_id] = msgspec.json.decode(work, type=Work)
    single = [document for document in documents.values() if not document.records]
    first_states = _first_states(
        connection, (line.line.id for document in single for line in document.stored.lines)
    )
    for document in single:
        document.records.append(_own_record(document.stored, first_states))
    return list(documents.values())


def _first_states(connection: Connection, line_ids: Iterable[int]) -> dict[int, Booking]:
    """How those of these lines that a step of review has changed were booked before the first."""
    query = select(*trail.c["line_id", "before"]).where(trail.c.before != "", trail.c.message == "")
    rows = bulk.select_where_in(connection, query.order_by(trail.c.id.desc()), trail.c.line_id, line_ids)
    return {line_id: msgspec.json.decode(before, type=PreviousLineState).booking for line_id, before in rows}


def _own_record(stored: StoredInvoice, first_states: Mapping[int, Booking]) -> Record:
    """A document as its one file said it, given its lines' states before anyone changed them."""
    invoice = stored.invoice
    lines = tuple(
        _as_imported(
            line, stored_line, first_states.get(stored_line.line.id), stored.source is InvoiceSource.HISTORY
        )
        for line, stored_line in zip(invoice.lines, stored.lines, strict=True)
    )
    details = invoice.details
    # The books' supplier and the day of receipt have come from other files too.
    seller = Party(details.seller_name, details.seller_vat_id, iban=next(iter(details.ibans), ""))
    details = replace(details, received=None) if details.received else details
    invoice = replace(invoice, supplier=seller, lines=lines, details=details)
    return Record(invoice, stored.supplier_id, stored.source, stored.file_id, stored.id)


def _as_imported(
    line: InvoiceLine, stored: StoredLine, first_state: Booking | None, is_history: bool
) -> InvoiceLine:
    if is_history and stored.line.origin is Origin.HISTORY:
        return line
    state = first_state or stored.line
    is_booked = is_history and state.origin is Origin.HISTORY
    account, tax_key = (state.account, state.tax_key) if is_booked else ("", stored.printed_key)
    return replace(line, account=account, tax_key=tax_key or "", cost_centre=state.cost_centre or "")


def put(
    connection: Connection,
    by_invoice: Mapping[int, Sequence[Record]],
    work: Mapping[int, Work],
    decided: Collection[int] = (),
) -> None:
    """Replace these documents' records. `work` is by record id.

    The lines of the `decided` documents no longer show what a file said, so even an only record is kept.
    """
    for chunk in bulk.chunks(by_invoice):
        connection.execute(records.delete().where(records.c.invoice_id.in_(chunk)))
    rows = [
        (invoice_id, record)
        for invoice_id, members in by_invoice.items()
        if len(members) > 1
        or invoice_id in decided
        or members[0].id != invoice_id
        or work.get(invoice_id, NO_WORK) != NO_WORK
        for record in members
    ]
    members = [record for _, record in rows]
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of(members, "id", "file_id", "supplier_id"),
        **bulk.columns_of([record.invoice for record in members], "number", "date"),
        "invoice_id": [invoice_id for invoice_id, _ in rows],
        "source": [record.source.value for record in members],
        "content": [as_json(record.invoice) for record in members],
        "work": [
            "" if (own := work.get(record.id, NO_WORK)) == NO_WORK else as_json(own) for record in members
        ],
    }
    bulk.insert(connection, records, columns)


def documents_of(connection: Connection, record_ids: Collection[int]) -> dict[int, int]:
    """By the id of each of these records that exists, that of its document."""
    query = select(*records.c["id", "invoice_id"])
    found = {
        row.id: row.invoice_id for row in bulk.select_where_in(connection, query, records.c.id, record_ids)
    }
    alone = select(invoice_rows.c.id).where(invoice_rows.c.id.not_in(select(records.c.invoice_id)))
    rest = bulk.select_where_in(connection, alone, invoice_rows.c.id, set(record_ids) - found.keys())
    return found | {row.id: row.id for row in rest}


def shared_documents(
    connection: Connection, column: Literal["invoice_id", "file_id", "supplier_id"], ids: Iterable[int]
) -> set[int]:
    """The documents whose records are kept apart from them, by their ids, files or suppliers."""
    return {
        row[0]
        for row in bulk.select_where_in(connection, select(records.c.invoice_id), records.c[column], ids)
    }


def files_in_common(connection: Connection) -> set[tuple[int, int]]:
    """The pairs of files that have a numbered invoice of one day in common, the lower id first."""
    other = records.alias()
    is_twin = (other.c.invoice_id == records.c.invoice_id) & (other.c.date == records.c.date)
    query = select(records.c.file_id, other.c.file_id).join_from(records, other, is_twin).distinct()
    rows = connection.execute(query.where(records.c.file_id < other.c.file_id, records.c.number != ""))
    return {(one, other_id) for one, other_id in rows}


def tables_of(connection: Connection, invoice_id: int) -> set[int]:
    """The ids of the tables that list a document, if it has several records."""
    is_table = records.c.source.in_([InvoiceSource.TABLE.value, InvoiceSource.HISTORY.value])
    return set(
        connection.scalars(select(records.c.file_id).where(records.c.invoice_id == invoice_id, is_table))
    )
