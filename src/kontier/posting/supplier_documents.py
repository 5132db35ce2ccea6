"""Posting documents that depend on each other: corrections, credit notes, deposits and VAT complements."""

from collections.abc import Iterable
from dataclasses import replace

from kontier.domain.charts import Chart
from kontier.domain.coding import is_complete
from kontier.domain.documents import Document
from kontier.domain.entries import DocumentState, Entry
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import InvoiceSource
from kontier.posting.complement_pairs import pairs_by_document
from kontier.posting.complements import as_paired, as_self_invoice
from kontier.posting.corrections import as_corrected, as_correction
from kontier.posting.credit_notes import as_credit_note
from kontier.posting.deposits import Deposits
from kontier.posting.entry import NO_FALLBACKS, Fallbacks, post
from kontier.posting.references import References
from kontier.posting.related import UNRELATED, Related


class SupplierDocuments:
    """The entries and states of one supplier's documents."""

    def __init__(
        self,
        documents: Iterable[Document],
        client: ClientProfile,
        chart: Chart,
        fallbacks: Fallbacks = NO_FALLBACKS,
    ) -> None:
        self._client, self._chart, self._fallbacks = client, chart, fallbacks
        self.references = References(documents)
        self._entries: dict[int, Entry] = {}
        self._related: dict[int, Related] = {}
        self._pairs = pairs_by_document(self.references)
        self.deposits = Deposits(self, chart)

    def entry(self, document: Document) -> Entry:
        """A document's entry: as it was exported, or as it would be. One that has left has no flags."""
        if document.exported_entry:
            return document.exported_entry
        if document.id not in self._entries:
            entry = post(document, self._client, self._chart, self.related(document), self._fallbacks)
            self._entries[document.id] = replace(entry, flags=()) if document.sent else entry
        return self._entries[document.id]

    def state(self, document: Document) -> DocumentState:
        """Where a document stands."""
        if document.sent:
            return document.sent
        entry = self.entry(document)
        if entry.exclusion:
            return DocumentState.EXCLUDED
        if entry.flags:
            return DocumentState.HELD
        return DocumentState.READY if all(map(is_complete, document.codings)) else DocumentState.OPEN

    def related(self, document: Document) -> Related:
        """What the other documents mean for one. Those that only the ledger has are posted as they stand."""
        if document.exported_alone or document.source in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL):
            return UNRELATED
        if document.id not in self._related:
            # Documents that refer to each other in a circle meet an empty entry.
            self._related[document.id], self._entries[document.id] = UNRELATED, Entry()
            self._related[document.id] = self._find_related(document)
            del self._entries[document.id]
        return self._related[document.id]

    def _find_related(self, document: Document) -> Related:
        related = as_corrected(self.references, document) + as_correction(self, document)
        related += as_paired(self, document, self._pairs.get(document.id)) + as_self_invoice(
            self.references, document
        )
        if document.invoice.details.kind is DocumentKind.COMPLEMENT:
            return related
        if document.invoice.credit_note or document.invoice.net < 0:
            return related + as_credit_note(self, document)
        return related + self.deposits.as_final(document) + self.deposits.as_deposit(document)
