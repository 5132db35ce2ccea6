"""Finding the invoices that are ready for export, and recording the exported batches."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

import msgspec
from sqlalchemy import ColumnElement, Connection, case, exists, func, or_, select, true

from kontier.domain.exports import Batch, BatchState, ExportFormat
from kontier.domain.files import Source
from kontier.domain.lines import Origin
from kontier.domain.stored import Page
from kontier.store import bulk
from kontier.store.searching import paged
from kontier.store.state import allocate_ids, as_json, get_setting, put_setting, version
from kontier.store.tables.exports import batch_creditors, batch_files, batches
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import suppliers

_TYPED_CREDITORS = "typed_creditors"


def pending_invoices(connection: Connection, until: datetime.date | None) -> tuple[list[int], int]:
    """The ids of the confirmed invoices that the ledger lacks, and how many others have open lines."""
    from_ledger = lines.c.origin.not_in(("", Origin.DECISION.value))
    query = (
        select(invoices.c.id, func.min(func.length(lines.c.account)))
        .join_from(invoices, lines)
        .where(IS_RECEIVED, lines.c.batch == 0)
        .where(~exists().where(entries.c.invoice_id == invoices.c.id))
        .where(or_(invoices.c.date <= until, invoices.c.date.is_(None)) if until else true())
        .group_by(invoices.c.id)
        .having(func.max(case((from_ledger, 1), else_=0)) == 0)
        .order_by(invoices.c.date.nulls_last(), invoices.c.id)
    )
    rows = connection.execute(query).all()
    confirmed = [invoice_id for invoice_id, all_booked in rows if all_booked]
    return confirmed, len(rows) - len(confirmed)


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
    for chunk in bulk.chunks(line_ids):
        _assign_lines(connection, lines.c.id.in_(chunk), batch.id)


def set_state(connection: Connection, batch_id: int, state: BatchState) -> None:
    """Change a batch's state."""
    connection.execute(batches.update().where(batches.c.id == batch_id).values(state=state.value))


def withdraw(connection: Connection, batch_id: int) -> None:
    """Mark a batch as withdrawn and release its lines. Its record stays, without the files' contents."""
    _assign_lines(connection, lines.c.batch == batch_id, 0)
    connection.execute(batch_files.update().where(batch_files.c.batch_id == batch_id).values(content=b""))
    set_state(connection, batch_id, BatchState.WITHDRAWN)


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


def has_exported_file(connection: Connection, content: bytes) -> bool:
    """Whether a batch holds a file with exactly these bytes."""
    query = select(batch_files.c.content).where(func.length(batch_files.c.content) == len(content))
    return content in connection.scalars(query).all()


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
