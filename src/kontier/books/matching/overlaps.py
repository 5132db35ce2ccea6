"""The open questions about overlapping files, with their equal rows."""

from collections import defaultdict
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.matching.doubts import open_overlaps
from kontier.domain.journal import PostingRole
from kontier.domain.records import DoubtfulOverlap, EqualRow
from kontier.store import imports, journal, matches, records


def doubtful_overlaps(connection: Connection) -> list[DoubtfulOverlap]:
    """The pairs of tables or journals whose equal rows may be the same postings."""
    rows = _equal_rows(connection)
    files = imports.files_by_id(connection, [file_id for pair in rows for file_id in pair])
    return [DoubtfulOverlap(files[one], files[other], tuple(rows[one, other])) for one, other in sorted(rows)]


def _equal_rows(connection: Connection) -> dict[tuple[int, int], list[EqualRow]]:
    """By pair of files, the earlier file's rows that the later one has too."""
    rows = defaultdict(list)
    for overlap in open_overlaps(connection):
        for document in records.load(connection, (invoice_id for invoice_id, _ in overlap.pairs)):
            invoice = document.stored.invoice
            rows[overlap.files].append(
                EqualRow(invoice.date, invoice.supplier.name, invoice.lines[0].description, invoice.net)
            )
    for overlap in matches.doubtful_overlaps(connection, "journal"):
        for stored in journal.by_ids(connection, [entry_id for entry_id, _ in overlap.pairs]):
            entry = stored.entry
            costs = [row for row in entry.postings if row.role is PostingRole.EXPENSE] or entry.postings[:1]
            rows[overlap.files].append(
                EqualRow(
                    entry.date,
                    entry.supplier.name,
                    costs[0].text,
                    sum((row.amount for row in costs), Decimal(0)),
                )
            )
    return rows
