"""Records, which are what single files said about a document, and the doubts about how they match."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.imports import ImportedFile
from kontier.domain.invoices import Invoice
from kontier.domain.stored import InvoiceSource
from kontier.i18n.messages import Term


class Record(NamedTuple):
    """What one file said about one invoice. Nothing changes it, and it goes when its import is undone.

    It is filed under `supplier_id`, whichever supplier the invoice itself names. `id` is 0 until it has one.
    """

    invoice: Invoice
    supplier_id: int
    source: InvoiceSource
    file_id: int = 0
    id: int = 0


class MatchReason(Term):
    """Why a record belongs to its document. The `leading` one gives the document its facts."""

    LEADING = "leading"
    PROVED = "proved"
    OVERLAP = "overlap"
    PERSON = "person"


@dataclass(frozen=True, slots=True)
class MatchedRecord:
    """One of a document's records, with its file."""

    record: Record
    file: ImportedFile
    has_original: bool
    reason: MatchReason


class Likeness(Term):
    """What makes a document look like another."""

    OTHER_DATE = "the same number and amount, but another date"
    OTHER_DETAILS = "the same number and amount, but other details"
    OTHER_AMOUNT = "the same number, but another amount"
    OTHER_SUPPLIER = "the same number, under another supplier's name"
    SIMILAR_NUMBER = "the same amount, and a similar number"
    SAME_AMOUNT = "the same amount at about the same time"
    CHANGED_ROW = "the same day in an overlapping file, but another text or amount"
    OVERLAP = "overlap"
    VERSION = "version"


@dataclass(frozen=True, slots=True)
class EqualRow:
    """A row without an invoice number that stands in two files."""

    date: datetime.date | None
    supplier: str
    text: str
    amount: Decimal


@dataclass(frozen=True, slots=True)
class DoubtfulOverlap:
    """Two files with equal rows, which may be the same postings or may merely recur. Both are kept."""

    file: ImportedFile
    other_file: ImportedFile
    rows: tuple[EqualRow, ...]
