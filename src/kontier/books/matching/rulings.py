"""The verdicts that each of a person's answers about matches comes to, within the caller's transaction."""

from collections.abc import Sequence
from itertools import product

from sqlalchemy import Connection

from kontier.books.matching.doubts import open_overlaps
from kontier.books.matching.projection import is_decided
from kontier.books.matching.verdicts import Verdict, give
from kontier.domain.flags import Flag
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.i18n.messages import Message
from kontier.store import imports, invoices, journal, matches, records, verdicts
from kontier.store.records import RecordedDocument
from kontier.store.verdicts import VerdictKind

MATCH_FLAGS = ("possible_duplicate", "possible_overlap")
"""The flags whose answers are verdicts."""


def load(connection: Connection, invoice_id: int) -> RecordedDocument:
    """A document with its records."""
    for document in records.load(connection, [invoice_id]):
        return document
    raise NotFoundError("document.not_found", id=invoice_id)


def settle(connection: Connection, invoice_id: int, flag: Flag, same: bool, user: str) -> int:
    """Answer a flag about a possible duplicate, and return the id that the document has afterwards."""
    document = load(connection, invoice_id)
    if flag.code == "possible_overlap":
        pairs = {(invoice_id, flag.other_id), (flag.other_id, invoice_id)}
        files = next(
            overlap.files for overlap in open_overlaps(connection) if pairs.intersection(overlap.pairs)
        )
        prevailing = _prevailing(connection, document, load(connection, flag.other_id))
        settle_overlap(connection, files, same, user, [invoice_id, flag.other_id], prevailing)
    elif same:
        join(connection, invoice_id, flag.other_id, user)
    else:
        keep_apart(connection, invoice_id, flag.other_id, user)
    return _document_of(connection, document.lead.id)


def join(connection: Connection, invoice_id: int, other_id: int, user: str) -> int:
    """Make two documents one, and return its id. Whichever entry books either of them books that one."""
    document, other = load(connection, invoice_id), _other(connection, invoice_id, other_id)
    lead = document.lead.id
    entry_ids = matches.entry_ids(connection, invoice_id) + matches.entry_ids(connection, other_id)
    given, prevailing = _on_entries(document, entry_ids, True), 0
    if other.source is not InvoiceSource.JOURNAL:
        twin = load(connection, other_id)
        if document.is_exported and twin.is_exported:
            raise ConflictError("match.both_exported", one=_named(document.stored), other=_named(other))
        given += _on_entries(twin, entry_ids, True) + _on_records(document.records, twin.records, True)
        prevailing = _prevailing(connection, document, twin)
    give(
        connection,
        given,
        Message("match.joined", one=_named(document.stored), other=_named(other)),
        [invoice_id, other_id],
        user,
        prevailing,
    )
    return _document_of(connection, lead)


def keep_apart(connection: Connection, invoice_id: int, other_id: int, user: str) -> None:
    """Settle that two documents are two."""
    document, other = load(connection, invoice_id), _other(connection, invoice_id, other_id)
    if other.source is InvoiceSource.JOURNAL:
        given = _on_entries(document, matches.entry_ids(connection, other_id), False)
    else:
        given = _on_records(document.records, load(connection, other_id).records, False)
    message = Message("match.kept_apart", one=_named(document.stored), other=_named(other))
    give(connection, given, message, [invoice_id, other_id], user)


def detach(connection: Connection, invoice_id: int, record_id: int, user: str) -> int:
    """Part a record from the others of its document, and return the id of the document that it is then."""
    document = load(connection, invoice_id)
    record = next((record for record in document.records if record.id == record_id), None)
    if not record or len(document.records) < 2:
        raise InputError("match.no_such_record", id=record_id, document=_named(document.stored))
    given = _on_records([record], [other for other in document.records if other is not record], False)
    file = imports.files_by_id(connection, [record.file_id])[record.file_id]
    give(
        connection,
        given,
        Message("match.detached", file_name=file.name, document=_named(document.stored)),
        [invoice_id],
        user,
    )
    return _document_of(connection, record_id)


def link(connection: Connection, invoice_id: int, entry_id: int, user: str) -> None:
    """Settle that a journal entry books a document."""
    document = load(connection, invoice_id)
    if not (found := journal.by_ids(connection, matches.standing_entries(connection, [entry_id]))):
        raise NotFoundError("match.no_such_entry", id=entry_id)
    others = verdicts.linked_to(connection, entry_id) - {record.id for record in document.records}
    given = [Verdict(VerdictKind.ENTRY, (record_id, entry_id), None) for record_id in sorted(others)]
    given += _on_entries(document, [entry_id], True)
    message = Message(
        "match.linked", document=_named(document.stored), number=found[0].entry.number or str(entry_id)
    )
    give(connection, given, message, [invoice_id, *filter(None, [found[0].invoice_id])], user)


def unlink(connection: Connection, invoice_id: int, entry_id: int | None, user: str) -> None:
    """Settle that one or all of the entries and history rows that book a document do not."""
    document = load(connection, invoice_id)
    entry_ids = [key for key in matches.entry_ids(connection, invoice_id) if entry_id in (None, key)]
    given = _on_entries(document, entry_ids, False)
    if entry_id is None:
        booked = [record for record in document.records if record.source is InvoiceSource.HISTORY]
        received = [record for record in document.records if record.source is not InvoiceSource.HISTORY]
        given += _on_records(booked, received, False)
    if not given:
        raise InputError("match.not_linked", document=_named(document.stored))
    give(connection, given, Message("match.unlinked", document=_named(document.stored)), [invoice_id], user)


def settle_overlap(
    connection: Connection,
    files: tuple[int, int],
    same: bool,
    user: str,
    asked_on: Sequence[int] = (),
    prevailing: int = 0,
) -> None:
    """Settle for all equal rows of two files at once whether they are the same."""
    one, other = (imports.files_by_id(connection, files)[file_id].name for file_id in files)
    if same:
        message = Message("match.overlap", one=one, other=other)
    else:
        message = Message("match.no_overlap_of", one=one, other=other)
    give(connection, [Verdict(VerdictKind.FILES, files, same)], message, asked_on, user, prevailing)


def _prevailing(connection: Connection, acted_on: RecordedDocument, other: RecordedDocument) -> int:
    """The id of the document whose decisions stay, or 0 unless the two were decided differently.

    It is the one that the person acted on, unless only the other is in the ledger.
    """
    own, others = (
        [line.coding if is_decided(line) else () for line in one.stored.lines] for one in (acted_on, other)
    )
    if own == others or not (any(own) and any(others)):
        return 0
    return max(acted_on, other, key=lambda document: _is_in_ledger(connection, document)).stored.id


def _is_in_ledger(connection: Connection, document: RecordedDocument) -> bool:
    has_history = any(record.source is InvoiceSource.HISTORY for record in document.records)
    return has_history or bool(matches.entry_ids(connection, document.stored.id))


def _other(connection: Connection, invoice_id: int, other_id: int) -> StoredInvoice:
    if invoice_id == other_id:
        raise InputError("match.needs_two")
    for stored in invoices.by_ids(connection, [other_id]):
        return stored
    raise NotFoundError("document.not_found", id=other_id)


def _on_records(some: Sequence[Record], others: Sequence[Record], same: bool) -> list[Verdict]:
    """A verdict on each pair, so that it outlasts the undoing of any one record."""
    return [Verdict(VerdictKind.RECORDS, (one.id, other.id), same) for one, other in product(some, others)]


def _on_entries(document: RecordedDocument, entry_ids: Sequence[int], same: bool) -> list[Verdict]:
    pairs = product(document.records, dict.fromkeys(entry_ids))
    return [Verdict(VerdictKind.ENTRY, (record.id, entry_id), same) for record, entry_id in pairs]


def _document_of(connection: Connection, record_id: int) -> int:
    return records.documents_of(connection, [record_id])[record_id]


def _named(stored: StoredInvoice) -> Message:
    invoice = stored.invoice
    total = invoice.net if invoice.gross is None else invoice.gross
    number, supplier = invoice.number or "–", invoice.supplier.name
    if invoice.date:
        return Message(
            "match.dated_document", number=number, supplier=supplier, date=invoice.date, total=total
        )
    return Message("match.document", number=number, supplier=supplier, total=total)
