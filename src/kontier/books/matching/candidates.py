"""Finding the stored documents that some records may match, so that only those are loaded."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource
from kontier.matching.grouping import blocking_keys
from kontier.matching.ledger_evidence import DAYS_WITH_AMOUNT
from kontier.matching.overlap import overlaps
from kontier.store import duplicate_lookup, matches, records, verdicts

_TABLES = (InvoiceSource.TABLE, InvoiceSource.HISTORY)


@dataclass(slots=True)
class Rivals:
    """The ids of some records that may have a match, and of the stored documents that they may match.

    `files` are the pairs of files that have a numbered invoice of one day in common.
    """

    record_ids: set[int] = field(default_factory=set)
    invoice_ids: set[int] = field(default_factory=set)
    files: set[tuple[int, int]] = field(default_factory=set)


def of_incoming(connection: Connection, incoming: Sequence[Record]) -> Rivals:
    """The rivals of one table's records, or of any e-invoices. A table's overlaps are stored on the way."""
    is_table = bool(incoming) and incoming[0].source in _TABLES
    if is_table and not duplicate_lookup.has_documents(connection):
        return Rivals()
    rivals = numbered_rivals(connection, incoming)
    if not is_table:
        blocks = _blocks(incoming).values()
        rivals.record_ids.update(record.id for block in blocks if block[1:] for record in block)
    elif rows := [record for record in incoming if not record.invoice.number]:
        _add_overlaps(connection, rows, rivals)
        _add_exported_receipts(connection, rows, rivals)
    return rivals


def numbered_rivals(connection: Connection, some_records: Sequence[Record]) -> Rivals:
    """The stored documents with a record that shares a blocking key with one of these."""
    numbered = [record for record in some_records if record.invoice.number]
    stored = duplicate_lookup.numbered_records(
        connection,
        {record.invoice.number for record in numbered},
        {record.supplier_id for record in numbered},
        _days_around({record.invoice.date for record in numbered}),
    )
    rivals, blocks = Rivals(), _blocks(numbered) if stored else {}
    for other in stored:
        keys = blocking_keys(other.supplier_id, other.number, other.date)
        for record in (record for key in keys for record in blocks.get(key, ())):
            rivals.record_ids.add(record.id)
            rivals.invoice_ids.add(other.invoice_id)
            if (record.supplier_id, record.invoice.date) == (other.supplier_id, other.date) and other.date:
                rivals.files.add((other.file_id, record.file_id))
    return rivals


def partners(connection: Connection, some_records: Sequence[Record]) -> set[int]:
    """The documents of the records that an overlap or a person has matched with one of these."""
    ids = {record.id for record in some_records}
    pairs = matches.overlapping_records(connection, {record.file_id for record in some_records})
    pairs += [pair for pair, same in verdicts.on_records(connection).items() if same]
    matched = {record_id for pair in pairs if not ids.isdisjoint(pair) for record_id in pair}
    return set(records.documents_of(connection, matched - ids).values())


def after_supplier_change(connection: Connection, supplier_ids: Collection[int]) -> set[int]:
    """The documents whose matches may change when suppliers are merged or parted. Renews the overlaps."""
    stored = duplicate_lookup.numbered_records(connection, (), supplier_ids, None)
    numbers = {other.number for other in stored if other.number}
    blocks = defaultdict(set)
    for other in stored | duplicate_lookup.numbered_records(connection, numbers, (), None):
        for key in blocking_keys(other.supplier_id, other.number, other.date):
            blocks[key].add(other.invoice_id)
    concerned = {invoice_id for block in blocks.values() if len(block) > 1 for invoice_id in block}
    if any(not other.number for other in stored):
        concerned |= _renew_overlaps(connection)
    return concerned | records.shared_documents(connection, "supplier_id", supplier_ids)


def _renew_overlaps(connection: Connection) -> set[int]:
    """Work out all overlaps anew, and return the documents whose rows have gained or lost a partner."""
    rows = duplicate_lookup.unnumbered_rows(connection, None)
    file_ids = {row.file_id for row in rows}
    before = matches.overlapping_records(connection, file_ids)
    matches.put_overlaps(
        connection, "records", overlaps(rows, dict.fromkeys(records.files_in_common(connection), True))
    )
    changed = set(before).symmetric_difference(matches.overlapping_records(connection, file_ids))
    return set(
        records.documents_of(connection, {record_id for pair in changed for record_id in pair}).values()
    )


def _add_overlaps(connection: Connection, rows: Sequence[Record], rivals: Rivals) -> None:
    stored = duplicate_lookup.unnumbered_rows(connection, {record.invoice.date for record in rows})
    file_id = rows[0].file_id
    new = (
        duplicate_lookup.unnumbered_row(
            record.id, file_id, record.supplier_id, record.invoice.date, record.invoice.lines[0]
        )
        for record in (rows if stored else ())
    )
    found = list(overlaps([*stored, *new], dict.fromkeys(rivals.files, True), file_id))
    matches.add_overlaps(connection, "records", found)
    pairs = [pair for overlap in found if overlap.proved for pair in overlap.pairs]
    rivals.record_ids.update(new_id for _, new_id in pairs)
    rivals.invoice_ids.update(
        records.documents_of(connection, {stored_id for stored_id, _ in pairs}).values()
    )


def _add_exported_receipts(connection: Connection, rows: Sequence[Record], rivals: Rivals) -> None:
    receipts = defaultdict(list)
    for head in (
        duplicate_lookup.exported_receipts(connection) if rows[0].source is InvoiceSource.HISTORY else ()
    ):
        receipts[head.supplier, head.date].append(head.id)
    for row in rows if receipts else ():
        if invoice_ids := receipts.get((row.supplier_id, row.invoice.date)):
            rivals.record_ids.add(row.id)
            rivals.invoice_ids.update(invoice_ids)


def _blocks(some_records: Sequence[Record]) -> dict[Hashable, list[Record]]:
    blocks = defaultdict(list)
    for record in some_records:
        for key in blocking_keys(record.supplier_id, record.invoice.number, record.invoice.date):
            blocks[key].append(record)
    return blocks


def _days_around(days: Collection[datetime.date | None]) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day on which a match of records with these dates can lie. None means any."""
    ordinals = [day.toordinal() for day in days if day]
    if len(ordinals) < max(len(days), 1):
        return None
    first, last = min(ordinals) - DAYS_WITH_AMOUNT, max(ordinals) + DAYS_WITH_AMOUNT
    return datetime.date.fromordinal(max(first, 1)), datetime.date.fromordinal(
        min(last, datetime.date.max.toordinal())
    )
