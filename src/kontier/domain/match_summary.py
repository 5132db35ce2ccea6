"""A document's records and the ledger's entries for it, flat enough for a table or for JSON."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.records import MatchedRecord, MatchReason
from kontier.domain.stored import InvoiceSource, StoredEntry


class MatchChange(StrEnum):
    """What a person can say about a document: of another one, of one of its records, or of an entry."""

    JOIN = "join"
    APART = "apart"
    DETACH = "detach"
    LINK = "link"
    UNLINK = "unlink"


@dataclass(frozen=True, slots=True)
class RecordSummary:
    """What one file said about a document, and the `reason` why that belongs to it."""

    id: int
    file_id: int
    file: str
    has_original: bool
    source: InvoiceSource
    supplier: str
    number: str
    date: datetime.date | None
    net: Decimal
    gross: Decimal | None
    currency: str
    reason: MatchReason

    @classmethod
    def of(cls, matched: MatchedRecord) -> "RecordSummary":
        """The summary of a record."""
        record, file, invoice = matched.record, matched.file, matched.record.invoice
        return cls(
            record.id,
            file.id,
            file.name,
            matched.has_original,
            record.source,
            invoice.supplier.name,
            invoice.number,
            invoice.date,
            invoice.net,
            invoice.gross,
            invoice.currency,
            matched.reason,
        )


@dataclass(frozen=True, slots=True)
class DocumentMatches:
    """A document's `records`, the leading one first, and the journal's `entries` that book it."""

    id: int
    records: tuple[RecordSummary, ...]
    entries: tuple[StoredEntry, ...]
