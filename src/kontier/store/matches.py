"""What matching derives beside the documents: overlaps of files, and suspected duplicates."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, exists, func, select

from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.overlap import Overlap
from kontier.matching.suspicions import Suspicion
from kontier.store import bulk, verdicts
from kontier.store.documents import IS_WAITING
from kontier.store.state import as_json
from kontier.store.tables.documents import documents
from kontier.store.tables.invoices import invoices
from kontier.store.tables.journal import COUNTS, entries
from kontier.store.tables.ledger import suppliers
from kontier.store.tables.matching import file_overlaps, suspicions

OverlapKind = Literal["records", "journal"]

_PAIRS = msgspec.json.Decoder(list[tuple[int, int]])


class Suspect(NamedTuple):
    """A document that another may repeat."""

    id: int
    likeness: Likeness
    number: str
    supplier: str
    is_ledgers: bool


def put_overlaps(connection: Connection, kind: OverlapKind, new: Iterable[Overlap]) -> None:
    """Replace the overlaps of records, or those of journal entries."""
    connection.execute(file_overlaps.delete().where(file_overlaps.c.kind == kind))
    add_overlaps(connection, kind, new)


def add_overlaps(connection: Connection, kind: OverlapKind, new: Iterable[Overlap]) -> None:
    """Store further overlaps."""
    rows = [
        {
            "kind": kind,
            "file_id": files[0],
            "other_file_id": files[1],
            "pairs": as_json(pairs),
            "proved": proved,
        }
        for files, pairs, proved in new
    ]
    if rows:
        connection.execute(file_overlaps.insert(), rows)


def doubtful_overlaps(connection: Connection, kind: OverlapKind) -> list[Overlap]:
    """The overlaps that are not proved, and on which nobody has given a verdict."""
    query = select(*file_overlaps.c["file_id", "other_file_id", "pairs"]).where(file_overlaps.c.kind == kind)
    rows, answered = (
        connection.execute(query.where(~file_overlaps.c.proved)).all(),
        verdicts.on_files(connection),
    )
    return sorted(
        Overlap((one, other), _PAIRS.decode(pairs), False)
        for one, other, pairs in rows
        if (one, other) not in answered
    )


def overlapping_files(connection: Connection) -> dict[tuple[int, int], bool]:
    """Whether they are known to overlap, by the pairs of files with equal records, the lower id first."""
    query = select(*file_overlaps.c["file_id", "other_file_id", "proved"]).where(
        file_overlaps.c.kind == "records"
    )
    found = {
        (one, other): proved
        for one, other, proved in connection.execute(query.order_by(file_overlaps.c.proved))
    }
    answered = verdicts.on_files(connection) if found else {}
    return {files: answered.get(files, proved) for files, proved in found.items()}


def overlapping_records(connection: Connection, file_ids: Collection[int]) -> list[tuple[int, int]]:
    """The pairs of equal records in these files' overlaps that are proved, or that a person has confirmed."""
    query = select(*file_overlaps.c["file_id", "other_file_id", "pairs", "proved"]).where(
        file_overlaps.c.kind == "records"
    )
    rows = {
        row
        for column in file_overlaps.c["file_id", "other_file_id"]
        for row in bulk.select_where_in(connection, query, column, file_ids)
    }
    answered = verdicts.on_files(connection) if rows else {}
    return [
        pair
        for one, other, pairs, proved in sorted(rows)
        if answered.get((one, other), proved)
        for pair in _PAIRS.decode(pairs)
    ]


def have_overlap(connection: Connection, files: tuple[int, int]) -> bool:
    """Whether two files are known to have equal rows, or a person has given a verdict on them."""
    return connection.scalar(
        select(file_overlaps.c.kind).where(*_is_of(files)).limit(1)
    ) is not None or files in verdicts.on_files(connection)


def equal_records(connection: Connection, files: tuple[int, int]) -> list[tuple[int, int]]:
    """The pairs of equal records of two files, whether or not they are the same."""
    query = select(file_overlaps.c.pairs).where(file_overlaps.c.kind == "records", *_is_of(files))
    return [pair for pairs in connection.scalars(query) for pair in _PAIRS.decode(pairs)]


def _is_of(files: tuple[int, int]) -> tuple[ColumnElement[bool], ...]:
    return file_overlaps.c.file_id == files[0], file_overlaps.c.other_file_id == files[1]


def put_suspicions(connection: Connection, new: Collection[Suspicion]) -> set[int]:
    """Replace all suspicions, and return the ids of the documents whose own have changed."""
    before = {
        Suspicion(one, other, Likeness(reason))
        for one, other, reason in connection.execute(
            select(*suspicions.c["invoice_id", "other_id", "reason"])
        )
    }
    if changed := before.symmetric_difference(new):
        connection.execute(suspicions.delete())
        columns = bulk.columns_of(list(new), "invoice_id", "other_id")
        bulk.insert(
            connection, suspicions, columns | {"reason": [suspicion.likeness.value for suspicion in new]}
        )
    return {suspicion.invoice_id for suspicion in changed}


def suspects(connection: Connection, invoice_ids: Iterable[int]) -> dict[int, list[Suspect]]:
    """What those of these documents that are suspected may repeat. An excluded document does not count.

    It does if the ledger has booked it all the same.
    """
    is_excluded = exists().where(documents.c.invoice_id == invoices.c.id, documents.c.exclusion != "")
    query = (
        select(
            *suspicions.c["invoice_id", "other_id", "reason"],
            invoices.c.number,
            suppliers.c.name,
            invoices.c.source,
        )
        .join_from(suspicions, invoices, invoices.c.id == suspicions.c.other_id)
        .join(suppliers)
        .where(~(is_excluded & IS_WAITING), suspicions.c.reason != Likeness.VERSION.value)
        .order_by(suspicions.c.other_id)
    )
    found: dict[int, list[Suspect]] = {}
    for invoice_id, other_id, reason, number, name, source in bulk.select_where_in(
        connection, query, suspicions.c.invoice_id, invoice_ids
    ):
        is_ledgers = source in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)
        found.setdefault(invoice_id, []).append(Suspect(other_id, Likeness(reason), number, name, is_ledgers))
    return found


def suspected_since(
    connection: Connection, file_ids: Collection[int]
) -> dict[int, list[tuple[Likeness, str, str]]]:
    """The likeness, number and supplier of suspected pairs, by the later file if it is one of these."""
    other = invoices.alias()
    booked_by = (
        select(func.max(entries.c.file_id)).where(entries.c.stand_in_id == other.c.id).scalar_subquery()
    )
    query = (
        select(
            invoices.c.file_id,
            func.coalesce(booked_by, other.c.file_id),
            *suspicions.c["invoice_id", "other_id", "reason"],
            invoices.c.number,
            suppliers.c.name,
        )
        .join_from(suspicions, invoices, invoices.c.id == suspicions.c.invoice_id)
        .join(other, other.c.id == suspicions.c.other_id)
        .join(suppliers, suppliers.c.id == invoices.c.supplier_id)
        .where(suspicions.c.reason != Likeness.OVERLAP.value)
        .order_by(suspicions.c.invoice_id)
    )
    found: dict[int, dict[frozenset[int], tuple[Likeness, str, str]]] = {}
    for own_file, other_file, invoice_id, other_id, reason, number, name in map(
        tuple, connection.execute(query)
    ):
        if (file_id := max(own_file, other_file)) in file_ids:
            found.setdefault(file_id, {})[frozenset((invoice_id, other_id))] = Likeness(reason), number, name
    return {file_id: list(dict.fromkeys(by_pair.values())) for file_id, by_pair in found.items()}


def stand_ins(connection: Connection, entry_ids: Iterable[int]) -> dict[int, int]:
    """By entry id, the stand-ins of those of these entries that have one."""
    query = select(*entries.c["id", "stand_in_id"]).where(entries.c.stand_in_id.is_not(None))
    return {row[0]: row[1] for row in bulk.select_where_in(connection, query, entries.c.id, entry_ids)}


def entry_ids(connection: Connection, invoice_id: int) -> list[int]:
    """The journal's entries that book a document wholly or in part, or that a stand-in is made of."""
    is_its = (entries.c.invoice_id == invoice_id) | (entries.c.stand_in_id == invoice_id)
    rows = connection.execute(select(*entries.c["id", "part_of"]).where(is_its, entries.c.record_id == 0))
    return sorted({part_of or entry_id for entry_id, part_of in rows})


def standing_entries(connection: Connection, ids: Collection[int]) -> list[int]:
    """Those of these entries that the journal has as it stands."""
    return list(
        connection.scalars(
            select(entries.c.id).where(entries.c.id.in_(ids), COUNTS, entries.c.record_id == 0)
        )
    )
