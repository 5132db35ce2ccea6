"""Storing, reading and removing journal entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, bindparam, select

from kontier.domain.invoices import Party
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.domain.stored import StoredEntry
from kontier.store import bulk, invoices
from kontier.store.lines import reopen_inferred_lines
from kontier.store.state import allocate_ids, as_json
from kontier.store.tables.imports import entry_versions
from kontier.store.tables.journal import entries, postings
from kontier.store.tables.ledger import suppliers

_POSTING_FIELDS = (
    "text",
    "area",
    "tax_key",
    "cost_centre",
    "gross",
    "foreign_amount",
    "currency",
    "row",
    "tax_case",
)


def add(connection: Connection, new: Sequence[StoredEntry]) -> None:
    """Store entries, unlinked, under ids from `new_ids`."""
    for chunk in bulk.chunks(new):
        headers = bulk.columns_of([stored.entry for stored in chunk], "number", "date")
        bulk.insert(connection, entries, headers | bulk.columns_of(chunk, "id", "supplier_id", "file_id"))
        all_postings = [posting for stored in chunk for posting in stored.entry.postings]
        columns: dict[str, Sequence[Any]] = {
            **bulk.columns_of(all_postings, "account", "amount", *_POSTING_FIELDS),
            "id": allocate_ids(connection, postings, len(all_postings)),
            "entry_id": [stored.id for stored in chunk for _ in stored.entry.postings],
            "role": [str(posting.role) for posting in all_postings],
        }
        bulk.insert(connection, postings, columns)


def new_ids(connection: Connection, count: int) -> range:
    """Allocate ids for new entries."""
    return allocate_ids(connection, entries, count)


def by_ids(connection: Connection, ids: Iterable[int]) -> list[StoredEntry]:
    """The entries with these ids as they were imported, but with their suppliers' current data."""
    requested_ids = list(ids)
    postings_by_entry = defaultdict(list)
    rows = select(*postings.c["entry_id", "account", "amount", "role", *_POSTING_FIELDS]).order_by(
        postings.c.id
    )
    for entry_id, account, amount, role, *other_fields in bulk.select_where_in(
        connection, rows, postings.c.entry_id, requested_ids
    ):
        postings_by_entry[entry_id].append(Posting(account, amount, PostingRole(role), *other_fields))
    headers = select(*invoices.PARTY_COLUMNS, entries).join_from(entries, suppliers).order_by(entries.c.id)
    return [
        StoredEntry(
            row.id,
            row.supplier_id,
            JournalEntry(row.number, row.date, Party(*row[:5]), tuple(postings_by_entry[row.id])),
            row.file_id,
            row.invoice_id,
            row.stand_in_id,
        )
        for row in bulk.select_where_in(connection, headers, entries.c.id, requested_ids)
    ]


def remove(connection: Connection, ids: Iterable[int]) -> None:
    """Delete entries and their stand-ins, and reopen the lines whose accounts were inferred from them."""
    requested_ids = list(ids)
    links = list(
        bulk.select_where_in(
            connection, select(*entries.c["invoice_id", "stand_in_id"]), entries.c.id, requested_ids
        )
    )
    reopen_inferred_lines(connection, [row.invoice_id for row in links if row.invoice_id])
    for chunk in bulk.chunks(requested_ids):
        connection.execute(entries.delete().where(entries.c.id.in_(chunk)))
    invoices.remove(connection, [row.stand_in_id for row in links if row.stand_in_id])


def is_empty(connection: Connection) -> bool:
    """Whether the books have no journal."""
    return connection.scalar(select(entries.c.id).limit(1)) is None


def replace(connection: Connection, pairs: Sequence[tuple[StoredEntry, StoredEntry]]) -> None:
    """Put new versions in the place of entries, and keep the old ones for an undo."""
    remove(connection, [old.id for old, _ in pairs])
    add(connection, [new for _, new in pairs])
    _move_versions(connection, [(old.id, new.id) for old, new in pairs])
    keep_versions(connection, [(new.id, old) for old, new in pairs])


def keep_versions(connection: Connection, versions: Sequence[tuple[int, StoredEntry]]) -> None:
    """Store other files' versions of entries, as (entry id, version), so that an undo can restore them."""
    columns: dict[str, list[Any]] = {
        "entry_id": [entry_id for entry_id, _ in versions],
        "file_id": [version.file_id for _, version in versions],
        "content": [as_json(version) for _, version in versions],
    }
    bulk.insert(connection, entry_versions, columns)


def take_versions(connection: Connection, entry_ids: Iterable[int]) -> dict[int, list[StoredEntry]]:
    """Remove and return the kept versions of these entries, the latest file's last."""
    requested_ids = list(entry_ids)
    versions = defaultdict(list)
    query = select(entry_versions).order_by(entry_versions.c.file_id)
    for row in bulk.select_where_in(connection, query, entry_versions.c.entry_id, requested_ids):
        versions[row.entry_id].append(msgspec.json.decode(row.content, type=StoredEntry))
    for chunk in bulk.chunks(versions):
        connection.execute(entry_versions.delete().where(entry_versions.c.entry_id.in_(chunk)))
    return versions


def _move_versions(connection: Connection, moves: Sequence[tuple[int, int]]) -> None:
    """Attach the kept versions of entries to their replacements, given (old id, new id) pairs."""
    if moves:
        change = entry_versions.update().where(entry_versions.c.entry_id == bindparam("old"))
        connection.execute(change, [{"old": old, "entry_id": new} for old, new in moves])
