"""The use case in which people see a document's records, and make and break matches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from kontier.books.listing.document_list import amounts_in_any_locale
from kontier.books.matching import rulings
from kontier.books.matching.overlaps import doubtful_overlaps
from kontier.books.posting.poster import Poster
from kontier.domain.choices import one_of
from kontier.domain.documents import PostedDocument
from kontier.domain.match_summary import DocumentMatches, MatchChange, RecordSummary
from kontier.domain.problems import NotFoundError
from kontier.domain.records import DoubtfulOverlap, MatchedRecord, MatchReason, Record
from kontier.domain.stored import InvoiceSource, StoredEntry
from kontier.store import document_search, imports, invoices, journal, matches, records, verdicts
from kontier.store.database import Store

_RULINGS: dict[MatchChange, Callable[[Connection, int, int, str], object]] = {
    MatchChange.JOIN: rulings.join,
    MatchChange.APART: rulings.keep_apart,
    MatchChange.DETACH: rulings.detach,
    MatchChange.LINK: rulings.link,
    MatchChange.UNLINK: lambda connection, key, entry, user: rulings.unlink(
        connection, key, entry or None, user
    ),
}
_LEDGERS = (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)


class Matches:
    """Which records and journal entries are one document. `review.undo` takes every change back."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def document_id(self, invoice_id: int) -> int:
        """The id of the document that another has been merged into. Any other id stays as it is."""
        with self._store.reading() as connection:
            if invoices.by_ids(connection, [invoice_id]):
                return invoice_id
            return records.documents_of(connection, [invoice_id]).get(invoice_id, invoice_id)

    def of(self, invoice_id: int) -> DocumentMatches:
        """A document's records in short, and the journal's entries that book it."""
        summaries = tuple(map(RecordSummary.of, self.records(invoice_id)))
        return DocumentMatches(invoice_id, summaries, tuple(self.ledger_entries(invoice_id)))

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

    def candidates(
        self, invoice_id: int, text: str = "", *, in_ledger: bool = False, limit: int = 50
    ) -> Sequence[PostedDocument]:
        """Documents to `join` with: received ones, or what only the ledger has. Equal amounts come first.

        Without words to search for, they are the supplier's, and those with its amount at about its time.
        """
        with self._store.reading() as connection:
            stored = rulings.load(connection, invoice_id).stored
            found = document_search.ids_to_match(
                connection, stored, text, amounts_in_any_locale, in_ledger, limit
            )
            return Poster(connection).posted(found)

    def change(
        self,
        invoice_id: int,
        change: MatchChange | str,
        other_id: int = 0,
        *,
        dry_run: bool = False,
        user: str = "",
    ) -> Sequence[PostedDocument]:
        """Join, keep apart, detach, link or unlink, and return the documents concerned as they then stand.

        `other_id` is a document's, a record's or an entry's, as in those methods. A dry run changes nothing.
        """
        chosen = one_of(MatchChange, change)
        with self._store.writing() as connection:
            record_ids = _concerned(connection, invoice_id, chosen, other_id)
            _RULINGS[chosen](connection, invoice_id, other_id, user)
            after = Poster(connection).posted(
                sorted(set(records.documents_of(connection, record_ids).values()))
            )
            if dry_run:
                connection.rollback()
        return [document for document in after if document.stored.source not in _LEDGERS] or after

    def join(self, invoice_id: int, other_id: int, *, user: str = "") -> int:
        """Say that two documents are one, and return its id. The other may be only in the ledger.

        If they were decided differently, the first one's decisions stay, unless the other has gone out.
        """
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
            return doubtful_overlaps(connection)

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


def _concerned(connection: Connection, invoice_id: int, change: MatchChange, other_id: int) -> list[int]:
    """The ids of the records of the documents that a change is about, or takes an entry from."""
    invoice_ids = [invoice_id]
    if change in (MatchChange.JOIN, MatchChange.APART):
        invoice_ids.append(other_id)
    elif change is MatchChange.LINK:
        invoice_ids += [
            entry.invoice_id for entry in journal.by_ids(connection, [other_id]) if entry.invoice_id
        ]
    return [record.id for document in records.load(connection, invoice_ids) for record in document.records]
