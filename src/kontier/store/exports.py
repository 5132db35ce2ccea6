"""Finding the invoices that are ready for export, and recording the exported batches."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, case, exists, func, select, true

from kontier.domain.exports import Batch, BatchState, ExportFormat
from kontier.domain.files import Source
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource, Page
from kontier.store import bulk
from kontier.store.searching import paged
from kontier.store.state import allocate_ids, as_json, get_setting, put_setting, version
from kontier.store.tables.documents import documents
from kontier.store.tables.exports import batch_creditors, batch_entries, batch_files, batches
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import suppliers

_TYPED_CREDITORS = "typed_creditors"
_UNFETCHED = "unfetched_batches"


class PendingInvoice(NamedTuple):
    """An invoice that the ledger lacks.

    A plain one is from a table, and neither a person nor another document has anything to say about it.
    """

    id: int
    date: datetime.date | None
    is_coded: bool
    is_plain: bool


def pending_invoices(connection: Connection) -> list[PendingInvoice]:
    """The received invoices that are neither exported nor in the ledger, by date."""
    from_ledger = lines.c.origin.not_in(("", Origin.DECISION.value))
    shortest_account = func.min(func.length(lines.c.account))
    query = (
        select(invoices.c.id, invoices.c.date, invoices.c.source, invoices.c.supplier_id, shortest_account)
        .join_from(invoices, lines)
        .where(IS_RECEIVED, lines.c.batch == 0)
        .where(~exists().where(entries.c.invoice_id == invoices.c.id))
        .group_by(invoices.c.id)
        .having(func.max(case((from_ledger, 1), else_=0)) == 0)
        .order_by(invoices.c.date.nulls_last(), invoices.c.id)
    )
    handled = set(connection.scalars(select(documents.c.invoice_id)))
    referring = set(connection.scalars(select(invoices.c.supplier_id).where(invoices.c.link > "")))
    return [
        PendingInvoice(
            invoice_id,
            date,
            bool(account_length),
            source == InvoiceSource.TABLE and invoice_id not in handled and supplier_id not in referring,
        )
        for invoice_id, date, source, supplier_id, account_length in connection.execute(query)
    ]


def invoice_ids_of(connection: Connection, batch_id: int) -> set[int]:
    """The invoices that a batch holds."""
    return set(connection.scalars(select(lines.c.invoice_id).where(lines.c.batch == batch_id)))


def later_of_same_suppliers(connection: Connection, batch_id: int) -> dict[int, int]:
    """By invoice id, the later batch that holds it, for the invoices of this batch's suppliers."""
    supplier_ids = select(invoices.c.supplier_id).join_from(lines, invoices).where(lines.c.batch == batch_id)
    query = (
        select(*batch_entries.c["invoice_id", "batch_id"])
        .join_from(batch_entries, invoices)
        .where(batch_entries.c.batch_id > batch_id, invoices.c.supplier_id.in_(supplier_ids.correlate(None)))
    )
    return dict(connection.execute(query).all())


def new_id(connection: Connection) -> int:
    """Allocate the id of a new batch."""
    return allocate_ids(connection, batches)[0]


def add(
    connection: Connection,
    batch: Batch,
    files: Sequence[Source],
    line_ids: Iterable[int],
    creditors: Sequence[str],
) -> None:
    """Record a batch with its files and new creditors, and mark its lines."""
    values = {name: getattr(batch, name) for name in ("id", "at", "user", "invoices", "lines")}
    texts = {"format": batch.format.value, "state": batch.state.value, "totals": as_json(batch.totals)}
    connection.execute(batches.insert().values(values | texts))
    bulk.insert(
        connection,
        batch_files,
        {"batch_id": [batch.id] * len(files), **bulk.columns_of(files, "name", "content")},
    )
    bulk.insert(connection, batch_creditors, {"batch_id": [batch.id] * len(creditors), "creditor": creditors})
    assign(connection, line_ids, batch.id)


def assign(connection: Connection, line_ids: Iterable[int], batch_id: int) -> None:
    """Mark lines as exported with a batch."""
    for chunk in bulk.chunks(line_ids):
        _assign_lines(connection, lines.c.id.in_(chunk), batch_id)


def journal_files(connection: Connection, invoice_ids: Iterable[int]) -> set[tuple[int, int]]:
    """The pairs of one of these invoices and a file whose journal books it."""
    query = select(entries.c.invoice_id, entries.c.file_id)
    return {
        (row[0], row[1]) for row in bulk.select_where_in(connection, query, entries.c.invoice_id, invoice_ids)
    }


def unfetched_ids(connection: Connection) -> list[int]:
    """The batches that were made without a folder, and that nobody has fetched."""
    return get_setting(connection, _UNFETCHED, list[int]) or []


def set_fetched(connection: Connection, batch_id: int, *, fetched: bool) -> None:
    """Note whether anyone has a batch's files."""
    others = [other for other in unfetched_ids(connection) if other != batch_id]
    put_setting(connection, _UNFETCHED, (others if fetched else [*others, batch_id]) or None)


def given_creditors(connection: Connection) -> list[str]:
    """The creditor numbers that the batches in force told the ledger about."""
    query = select(batch_creditors.c.creditor).join_from(batch_creditors, batches)
    return list(connection.scalars(query.where(batches.c.state != BatchState.WITHDRAWN.value)))


def set_state(connection: Connection, batch_id: int, state: BatchState) -> None:
    """Change a batch's state."""
    connection.execute(batches.update().where(batches.c.id == batch_id).values(state=state.value))


def withdraw(connection: Connection, batch_id: int) -> None:
    """Mark a batch as withdrawn and release its lines. Its record stays, without the files' contents."""
    _assign_lines(connection, lines.c.batch == batch_id, 0)
    connection.execute(batch_files.update().where(batch_files.c.batch_id == batch_id).values(content=b""))
    set_state(connection, batch_id, BatchState.WITHDRAWN)
    set_fetched(connection, batch_id, fetched=True)


def list_batches(connection: Connection, offset: int = 0, limit: int | None = None) -> Page[Batch]:
    """One page of the batches, newest first."""
    return _select_batches(connection, true(), offset, limit)


def by_id(connection: Connection, batch_id: int) -> Batch | None:
    """The batch with this id, if there is one."""
    return (
        next(iter(_select_batches(connection, batches.c.id == batch_id).items), None)
        if 0 < batch_id < 2**31
        else None
    )


def unwritten(connection: Connection) -> tuple[Batch, ...]:
    """The batches whose export was interrupted before their files appeared."""
    return _select_batches(connection, batches.c.state == BatchState.UNWRITTEN.value).items


def files_of(connection: Connection, batch_id: int) -> list[Source]:
    """A batch's files as they were exported."""
    query = select(batch_files.c.name, batch_files.c.content).where(batch_files.c.batch_id == batch_id)
    return sorted((Source(*row) for row in connection.execute(query)), key=lambda file: file.name)


def batch_with_file(connection: Connection, content: bytes) -> Batch | None:
    """The last batch that holds a file with exactly these bytes."""
    query = select(*batch_files.c["batch_id", "content"]).where(
        func.length(batch_files.c.content) == len(content)
    )
    ids = [batch_id for batch_id, stored in connection.execute(query) if stored == content]
    return by_id(connection, max(ids)) if ids else None


def note_typed_creditor(connection: Connection, creditor: str) -> None:
    """Remember that a creditor number came from a person, and not from the ledger."""
    put_setting(connection, _TYPED_CREDITORS, sorted({*_typed_creditors(connection), creditor}))


def unannounced_creditors(connection: Connection) -> set[str]:
    """The creditor numbers that the ledger lacks: typed ones, and those that only withdrawn batches gave."""
    query = select(batch_creditors.c.creditor, batches.c.state).join_from(batch_creditors, batches)
    given = connection.execute(query).all()
    announced = {creditor for creditor, state in given if state != BatchState.WITHDRAWN.value}
    new = {*_typed_creditors(connection), *(creditor for creditor, _ in given)} - announced
    in_journal = select(suppliers.c.creditor).where(suppliers.c.id.in_(select(entries.c.supplier_id)))
    return new - {
        row.creditor for row in bulk.select_where_in(connection, in_journal, suppliers.c.creditor, new)
    }


def _typed_creditors(connection: Connection) -> list[str]:
    return get_setting(connection, _TYPED_CREDITORS, list[str]) or []


def _assign_lines(connection: Connection, condition: ColumnElement[bool], batch_id: int) -> None:
    connection.execute(
        lines.update().where(condition).values(batch=batch_id, revision=version(connection).revision)
    )


def _select_batches(
    connection: Connection, condition: ColumnElement[bool], offset: int = 0, limit: int | None = None
) -> Page[Batch]:
    rows, total = paged(
        connection, select(batches).where(condition).order_by(batches.c.id.desc()), offset, limit
    )
    names = defaultdict(list)
    query = select(batch_files.c.batch_id, batch_files.c.name)
    for batch_id, name in bulk.select_where_in(
        connection, query, batch_files.c.batch_id, [row.id for row in rows]
    ):
        names[batch_id].append(name)
    items = (
        Batch(
            row.id,
            row.at,
            row.user,
            ExportFormat(row.format),
            BatchState(row.state),
            row.invoices,
            row.lines,
            msgspec.json.decode(row.totals, type=dict[str, Decimal]),
            tuple(sorted(names[row.id])),
        )
        for row in rows
    )
    return Page(tuple(items), total, offset)
