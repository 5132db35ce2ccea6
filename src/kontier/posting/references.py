"""Finding which of a supplier's documents name or correct each other."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from kontier.domain.documents import Document
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind, InvoiceReference
from kontier.domain.journal import ledger_number
from kontier.domain.stored import InvoiceSource
from kontier.matching.evidence import are_versions
from kontier.matching.heads import Head, head_of


def comparable_number(number: str) -> str:
    """An invoice number as it is compared with references and with the ledger's numbers."""
    return (ledger_number(number) or number).casefold()


def in_order(document: Document) -> tuple[datetime.date, int]:
    """Sorts documents by date, and then as they arrived."""
    return document.invoice.date or datetime.date.min, document.id


class References:
    """An index over one supplier's documents, those that only the ledger has included."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = sorted(documents, key=in_order)
        self._by_number: dict[str, list[Document]] = defaultdict(list)
        for document in self.documents:
            if document.invoice.number:
                self._by_number[comparable_number(document.invoice.number)].append(document)

    def named_by(self, document: Document) -> list[Document]:
        """The documents that this one's references name, as far as the books hold them."""
        named = (self._resolve(reference, document) for reference in document.invoice.details.references)
        return list({other.id: other for other in named if other}.values())

    def numbered(self, number: str) -> list[Document]:
        """The documents with this number, of whichever supplier."""
        return self._by_number.get(comparable_number(number), [])

    def naming(self, document: Document) -> list[Document]:
        """The documents whose references name this one."""
        return self._naming.get(document.id, [])

    def corrected_by(self, correction: Document) -> Document | None:
        """The earlier version of an invoice: the one that a correction names, or one with the same number."""
        return self._corrections.get(correction.id)

    def correction_of(self, original: Document) -> Document | None:
        """The later version of an invoice, unless a person has excluded it."""
        return self._corrected.get(original.id)

    def earlier_versions(self, document: Document) -> list[Document]:
        """The versions that a document corrects, directly or through others, the latest first.

        One that only adds to another invoice is no version of that.
        """
        versions: list[Document] = []
        while (earlier := self.corrected_by(document)) and earlier not in versions:
            if document.handling.answer("correction") is FlagAnswer.ADDS:
                break
            versions.append(document := earlier)
        return versions

    def latest_version(self, document: Document) -> Document:
        """A document's last correction, or itself."""
        later = (other for other in reversed(self.documents) if document in self.earlier_versions(other))
        return next(later, document) if self.correction_of(document) else document

    @staticmethod
    def may_precede(other: Document, source: Document) -> bool:
        """Whether one document can be earlier than another. A ledger may have booked it on a later day."""
        if other.supplier_id != source.supplier_id:
            return False
        same_kind = (_kind(other), other.invoice.credit_note) == (_kind(source), source.invoice.credit_note)
        if same_kind and other.invoice.number == source.invoice.number:
            return in_order(other) < in_order(source)
        return other.source is InvoiceSource.JOURNAL or in_order(other)[0] <= (
            source.invoice.date or datetime.date.max
        )

    def _resolve(self, reference: InvoiceReference, source: Document) -> Document | None:
        """Numbers start again each year, so without a date the latest one up to the source's day is meant."""
        others = [
            other
            for other in self.numbered(reference.number)
            if other.supplier_id == source.supplier_id
            if other.id != source.id and _kind(other) is not DocumentKind.COMPLEMENT
        ]
        if reference.date:
            others = [other for other in others if in_order(other)[0].year in (1, reference.date.year)]
            others = [other for other in others if other.invoice.date == reference.date] or others
        if _kind(source) is not DocumentKind.COMPLEMENT:
            others = [other for other in others if self.may_precede(other, source)]
        invoices = [other for other in others if not other.invoice.credit_note] or others
        return invoices[-1] if invoices else None

    @cached_property
    def _naming(self) -> dict[int, list[Document]]:
        naming = defaultdict(list)
        for document in self.documents:
            for named in self.named_by(document):
                naming[named.id].append(document)
        return naming

    @cached_property
    def _corrections(self) -> dict[int, Document]:
        originals: dict[int, Document] = {}
        latest_version: dict[int, Document] = {}
        for document in self.documents:
            named = self.named_by(document) if is_full_correction(document) else []
            original = named[0] if named else self._same_number_before(document)
            if original and not document.is_excluded:
                # A second correction of one invoice takes the first correction's place.
                originals[document.id] = latest_version.get(original.id, original)
                latest_version[original.id] = latest_version[originals[document.id].id] = document
        return originals

    @cached_property
    def _corrected(self) -> dict[int, Document]:
        pairs = ((self._corrections.get(document.id), document) for document in self.documents)
        return {original.id: correction for original, correction in pairs if original}

    def _same_number_before(self, document: Document) -> Document | None:
        versions = [
            other
            for other in self.numbered(document.invoice.number)
            if other.supplier_id == document.supplier_id and not _settles(document, other)
            if in_order(other) < in_order(document) and not other.is_excluded
            if are_versions(_head(other), _head(document))
        ]
        return versions[-1] if versions else None


def is_full_correction(document: Document) -> bool:
    """Whether a document may take an invoice's place. A negative correction only takes something back."""
    return _kind(document) is DocumentKind.CORRECTION and document.invoice.net >= 0


def _settles(final: Document, deposit: Document) -> bool:
    """Whether two documents with one number, such as the order's, are a deposit and its final invoice."""
    takes_it_off = final.invoice.details.prepaid == deposit.invoice.gross != final.invoice.gross
    return _kind(deposit) is DocumentKind.DEPOSIT and (_kind(final) is DocumentKind.FINAL or takes_it_off)


def _kind(document: Document) -> DocumentKind:
    return document.invoice.details.kind


def _head(document: Document) -> Head:
    return head_of(document.invoice, document.id, 0, document.source, document.file_id)
