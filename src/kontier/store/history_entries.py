"""The journal entries made from a history's rows that book a received invoice."""

from collections.abc import Mapping
from decimal import Decimal

from sqlalchemy import Connection, select

from kontier.domain.journal import JournalEntry, Posting
from kontier.domain.records import Record
from kontier.domain.stored import StoredEntry
from kontier.store import bulk, journal
from kontier.store.tables.journal import entries


def put(connection: Connection, bookings: Mapping[int, Record | None]) -> None:
    """Give each of these documents the entry of the record that books it, or none. An equal entry stays."""
    query = select(entries.c.id).where(entries.c.record_id != 0)
    stored = journal.by_ids(
        connection,
        [row.id for row in bulk.select_where_in(connection, query, entries.c.invoice_id, bookings)],
    )
    wanted = {invoice_id: record for invoice_id, record in bookings.items() if record}
    outdated = []
    for old in stored:
        record = wanted.get(old.invoice_id or 0)
        if record and (old.file_id, old.entry.postings) == (record.file_id, _entry(record).postings):
            del wanted[old.invoice_id or 0]
        else:
            outdated.append(old.id)
    journal.remove(connection, outdated)
    new = [
        StoredEntry(entry_id, record.supplier_id, _entry(record), record.file_id, invoice_id)
        for entry_id, (invoice_id, record) in zip(
            journal.new_ids(connection, len(wanted)), wanted.items(), strict=True
        )
    ]
    journal.add(connection, new, record_id=[record.id for record in wanted.values()])


def _entry(record: Record) -> JournalEntry:
    invoice = record.invoice
    postings = tuple(
        Posting(
            line.account,
            line.amount or Decimal(0),
            text=line.description,
            area=line.area,
            tax_key=line.tax_key,
            cost_centre=line.cost_centre,
        )
        for line in invoice.lines
        if line.account
    )
    return JournalEntry(invoice.number, invoice.date, invoice.supplier, postings)
