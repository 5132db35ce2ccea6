"""Storing, reading and removing journal entries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, func, select

from kontier.domain.invoices import Party
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.domain.stored import StoredEntry
from kontier.matching.versions import Version
from kontier.store import bulk, invoices
from kontier.store.lines import reopen_inferred_lines
from kontier.store.state import allocate_ids
from kontier.store.tables.journal import comparisons, entries, postings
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


def add(connection: Connection, new: Sequence[StoredEntry], **columns_given: Sequence[Any]) -> None:
    """Store entries under ids from `new_ids`. Further columns take a value for each entry."""
    headers = bulk.columns_of([stored.entry for stored in new], "number", "date")
    headers |= bulk.columns_of(new, "id", "supplier_id", "file_id", "invoice_id")
    bulk.insert(connection, entries, {**headers, **columns_given})
    for chunk in bulk.chunks(new):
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


def postings_of(connection: Connection, ids: Iterable[int]) -> dict[int, list[Posting]]:
    """These entries' rows, by their ids."""
    by_entry = defaultdict(list)
    rows = select(*postings.c["entry_id", "account", "amount", "role", *_POSTING_FIELDS])
    for entry_id, account, amount, role, *other_fields in bulk.select_where_in(
        connection, rows.order_by(postings.c.id), postings.c.entry_id, ids
    ):
        by_entry[entry_id].append(Posting(account, amount, PostingRole(role), *other_fields))
    return by_entry


def by_ids(connection: Connection, ids: Iterable[int]) -> list[StoredEntry]:
    """The entries with these ids as they were imported, but with their suppliers' current data."""
    requested_ids = list(ids)
    postings_by_entry = postings_of(connection, requested_ids)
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
    """Whether the books have no journal, and nothing that one has left behind."""
    return not connection.scalar(select(exists(entries.select()) | exists(comparisons.select())))


def ids_of_files(connection: Connection, file_ids: Iterable[int]) -> list[int]:
    """The entries that these files hold, with the parts taken from them."""
    query = select(entries.c.id).where(entries.c.record_id == 0)
    return [row.id for row in bulk.select_where_in(connection, query, entries.c.file_id, file_ids)]


def versions(connection: Connection) -> list[Version]:
    """The headers of all files' entries; none if there is only one file."""
    of_file = (entries.c.part_of == 0) & (entries.c.record_id == 0)
    if not connection.scalar(
        select(func.max(entries.c.file_id) - func.min(entries.c.file_id)).where(of_file)
    ):
        return []
    query = select(*entries.c["id", "file_id", "supplier_id", "number", "date", "made", "own_export"])
    return list(map(Version._make, connection.execute(query.where(of_file).order_by(entries.c.id))))


def replacements(connection: Connection) -> dict[int, int]:
    """By id, the entry that counts in place of each that does not."""
    query = select(*entries.c["id", "replaced_by"]).where(entries.c.replaced_by != 0)
    return dict(connection.execute(query).all())


class Part(NamedTuple):
    """The share of one invoice in an entry that books several."""

    id: int
    part_of: int
    invoice_id: int | None


def parts(connection: Connection) -> list[Part]:
    """The parts of all entries that were taken apart."""
    query = select(*entries.c["id", "part_of", "invoice_id"]).where(entries.c.part_of != 0)
    return list(map(Part._make, connection.execute(query)))


def update(connection: Connection, column: str, values: Mapping[int, int | None]) -> None:
    """Set a derived column of entries, by their ids."""
    if values:
        mark = "?" if connection.dialect.name == "sqlite" else "%s"  # the driver is several times faster
        change = f"UPDATE entries SET {entries.c[column].name} = {mark} WHERE id = {mark}"
        connection.exec_driver_sql(change, [(value, entry_id) for entry_id, value in sorted(values.items())])
