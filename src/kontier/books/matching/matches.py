"""The use case in which people see a document's records, and make and break matches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.matching import rulings
from kontier.books.matching.doubts import open_overlaps
from kontier.domain.journal import PostingRole
from kontier.domain.problems import NotFoundError
from kontier.domain.records import DoubtfulOverlap, EqualRow, MatchedRecord, MatchReason, Record
from kontier.domain.stored import StoredEntry
from kontier.store import imports, journal, matches, records, verdicts
from kontier.store.database import Store


class Matches:
    """Which records and journal entries are one document. `review.undo` takes every change back."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def records(self, invoice_id: int) -> Sequence[MatchedRecord]:
        """What each file said about a document, the leading record first."""
        with self._store.reading() as connection:
            document = rulings.load(connection, invoice_id)
            file_ids = {record.file_id for record in document.records}
            files, originals = (
                imports.files_by_id(connection, file_ids),
                imports.with_original(connection, file_ids),
            )
            by_person = {
                key for pair, same in verdicts.on_records(connection).items() if same for key in pair
            }
        ordered = sorted(document.records, key=lambda record: record is not document.lead)
        return [
            MatchedRecord(
                record,
                files[record.file_id],
                record.file_id in originals,
                _reason(record, document.lead, record.id in by_person),
            )
            for record in ordered
        ]

    def ledger_entries(self, invoice_id: int) -> Sequence[StoredEntry]:
        """The journal's entries that book a document."""
        with self._store.reading() as connection:
            return journal.by_ids(connection, matches.entry_ids(connection, invoice_id))

    def join(self, invoice_id: int, other_id: int, *, user: str = "") -> int:
        """Say that two documents are one, and return its id. The other may be only in the ledger."""
        with self._store.writing() as connection:
            return rulings.join(connection, invoice_id, other_id, user)

    def keep_apart(self, invoice_id: int, other_id: int, *, user: str = "") -> None:
        """Say that two documents are two, however alike they look."""
        with self._store.writing() as connection:
            rulings.keep_apart(connection, invoice_id, other_id, user)

    def detach(self, invoice_id: int, record_id: int, *, user: str = "") -> int:
        """Make one of a document's records a document of its own, and return that one's id."""
        with self._store.writing() as connection:
            return rulings.detach(connection, invoice_id, record_id, user)

    def link(self, invoice_id: int, entry_id: int, *, user: str = "") -> None:
        """Say that a journal entry books a document, which then is not exported."""
        with self._store.writing() as connection:
            rulings.link(connection, invoice_id, entry_id, user)

    def unlink(self, invoice_id: int, entry_id: int | None = None, *, user: str = "") -> None:
        """Say that a journal entry does not book a document, or without one that none of its entries does."""
        with self._store.writing() as connection:
            rulings.unlink(connection, invoice_id, entry_id, user)

    def overlaps(self) -> Sequence[DoubtfulOverlap]:
        """The pairs of files whose equal rows may be the same postings. Each is one question."""
        with self._store.reading() as connection:
            rows = _equal_rows(connection)
            files = imports.files_by_id(connection, [file_id for pair in rows for file_id in pair])
        return [
            DoubtfulOverlap(files[one], files[other], tuple(rows[one, other])) for one, other in sorted(rows)
        ]

    def settle_overlap(self, file_id: int, other_file_id: int, *, same: bool, user: str = "") -> None:
        """Say whether two files' equal rows without a number are the same postings, or merely recur."""
        with self._store.writing() as connection:
            files = min(file_id, other_file_id), max(file_id, other_file_id)
            if not matches.have_overlap(connection, files):
                raise NotFoundError("match.no_overlap", file_id=file_id, other_file_id=other_file_id)
            rulings.settle_overlap(connection, files, same, user)


def _reason(record: Record, lead: Record, by_person: bool) -> MatchReason:
    if record is lead:
        return MatchReason.LEADING
    return (
        MatchReason.PERSON
        if by_person
        else MatchReason.PROVED
        if record.invoice.number
        else MatchReason.OVERLAP
    )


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
