"""A posted document in flat form, as the command line and the HTTP API give it to programs."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from kontier.domain.coding import Coding
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState, EntryRow, Release
from kontier.domain.flags import Flag, FlagAnswer
from kontier.domain.review import DecisionPreview
from kontier.domain.tax import TaxTreatment


@dataclass(frozen=True, slots=True)
class FlagSummary:
    """A flag in the reader's words.

    One of `answers` settles it. `line_id` is a line to decide again, perhaps with one of `treatments`, and
    `other_id` another document that it concerns; either is 0 if there is none.
    """

    code: str
    cause: str
    remedy: str
    answers: tuple[FlagAnswer, ...]
    line_id: int
    treatments: tuple[TaxTreatment, ...]
    other_id: int

    @classmethod
    def of(cls, flag: Flag) -> Self:
        """Word a flag."""
        words = flag.problem.cause, flag.problem.remedy
        return cls(flag.code, *words, flag.answers, flag.line_id, flag.treatments, flag.other_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class EntrySummary:
    """A received document with its state and its entry.

    `invoice` is its number, and `gross` its printed total in `invoice_currency`. The amounts of `rows` and
    `releases` are in `currency`, the ledger's, with debits positive. `flags` are the codes of `problems`.
    `exclusion` says why it posts nothing, and `deposits` are the ids of those that a person named.
    `file` brought it, and `batch` exported it or is 0.
    """

    id: int
    invoice: str
    date: datetime.date | None
    supplier: str
    net: Decimal
    gross: Decimal | None
    invoice_currency: str
    line_ids: tuple[int, ...]
    file: str
    file_id: int
    has_original: bool
    batch: int
    state: DocumentState
    flags: tuple[str, ...]
    problems: tuple[FlagSummary, ...]
    currency: str
    exchange_rate: Decimal | None
    rows: tuple[EntryRow, ...]
    treatments: tuple[TaxTreatment, ...]
    releases: tuple[Release, ...]
    paid_from: str
    deposits: tuple[int, ...]
    exclusion: str
    note: str
    question: str

    @classmethod
    def of(cls, document: PostedDocument) -> Self:
        """Flatten a document."""
        invoice, entry, handling = document.stored.invoice, document.entry, document.handling
        treatments = (item.allocation.treatment for item in entry.items)
        return cls(
            id=document.stored.id,
            invoice=invoice.number,
            date=invoice.date,
            supplier=invoice.supplier.name,
            net=invoice.net,
            gross=invoice.gross,
            invoice_currency=invoice.currency,
            line_ids=tuple(stored.line.id for stored in document.stored.lines),
            file=document.stored.file,
            file_id=document.stored.file_id,
            has_original=document.stored.has_original,
            batch=document.stored.batch,
            state=document.state,
            flags=tuple(dict.fromkeys(flag.code for flag in entry.flags)),
            problems=tuple(map(FlagSummary.of, entry.flags)),
            currency=entry.currency,
            exchange_rate=entry.exchange_rate or handling.exchange_rate,
            rows=entry.rows,
            treatments=tuple(dict.fromkeys(filter(None, treatments))),
            releases=entry.releases,
            paid_from=entry.paid_from or handling.paid_from or "",
            deposits=handling.deposits,
            exclusion=entry.exclusion.cause if entry.exclusion else "",
            note=handling.note,
            question=handling.question,
        )


@dataclass(frozen=True, slots=True)
class PreviewSummary:
    """The entry that a decision would give, the line's coding, and the treatments that its invoice allows."""

    entry: EntrySummary
    coding: Coding
    treatments: tuple[TaxTreatment, ...]

    @classmethod
    def of(cls, preview: DecisionPreview) -> Self:
        """Flatten a preview."""
        return cls(EntrySummary.of(preview.document), preview.coding, preview.treatments)
