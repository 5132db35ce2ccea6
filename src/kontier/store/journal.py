"""Storing, reading and removing journal entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, select

from kontier.domain.invoices import Party
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.domain.lines import Booking, Origin
from kontier.domain.stored import StoredEntry
from kontier.store import bulk, invoices
from kontier.store.lines import book
from kontier.store.state import allot
from kontier.store.tables.invoices import lines
from kontier.store.tables.journal import entries, postings
from kontier.store.tables.ledger import suppliers

_POSTING = ("text", "area", "tax_key", "cost_centre", "gross", "foreign_amount", "currency", "row")


def add(connection: Connection, new: Sequence[StoredEntry]) -> None:
    """Store entries, unlinked, under ids from `new_ids`."""
    for chunk in bulk.chunks(new):
        heads = bulk.columns_of([each.entry for each in chunk], "number", "date")
        bulk.insert(connection, entries, heads | bulk.columns_of(chunk, "id", "supplier_id", "file_id"))
        items = [posting for each in chunk for posting in each.entry.postings]
        columns: dict[str, Sequence[Any]] = {
            **bulk.columns_of(items, "account", "amount", *_POSTING),
            "id": allot(connection, postings, len(items)),
            "entry_id": [each.id for each in chunk for _ in each.entry.postings],
            "role": [str(posting.role) for posting in items],
        }
        bulk.insert(connection, postings, columns)


def new_ids(connection: Connection, many: int) -> range:
    """Ids for new entries."""
    return allot(connection, entries, many)


def by_ids(connection: Connection, ids: Iterable[int]) -> list[StoredEntry]:
    """These entries as they arrived, with their suppliers as the books know them."""
    wanted = list(ids)
    grouped = defaultdict(list)
    rows = select(postings.c["entry_id", "account", "amount", "role", *_POSTING]).order_by(postings.c.id)
    for entry_id, account, amount, role, *rest in bulk.among(connection, rows, postings.c.entry_id, wanted):
        grouped[entry_id].append(Posting(account, amount, PostingRole(role), *rest))
    heads = select(*invoices.PARTY, entries).join_from(entries, suppliers).order_by(entries.c.id)
    return [
        StoredEntry(
            row.id,
            row.supplier_id,
            JournalEntry(row.number, row.date, Party(*row[:5]), tuple(grouped[row.id])),
            row.file_id,
            row.invoice_id,
            row.stand_in_id,
        )
        for row in bulk.among(connection, heads, entries.c.id, wanted)
    ]


def remove(connection: Connection, ids: Iterable[int]) -> None:
    """Delete entries with their stand-ins, and open the lines whose accounts were worked out from them."""
    wanted = list(ids)
    links = list(bulk.among(connection, select(entries.c["invoice_id", "stand_in_id"]), entries.c.id, wanted))
    inferred = select(lines.c.id).where(lines.c.origin.in_([Origin.CERTAIN, Origin.LIKELY]))
    linked = (row.invoice_id for row in links if row.invoice_id)
    book(
        connection,
        [Booking(row.id, "") for row in bulk.among(connection, inferred, lines.c.invoice_id, linked)],
    )
    for chunk in bulk.chunks(wanted):
        connection.execute(entries.delete().where(entries.c.id.in_(chunk)))
    invoices.remove(connection, [row.stand_in_id for row in links if row.stand_in_id])
