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
from kontier.posting.complements import as_complement, as_complemented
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
        self.deposits = Deposits(self, chart)

    def entry(self, document: Document) -> Entry:
        """A document's entry: as it was exported, or as it would be. One that has left has no flags."""
        if document.exported_entry:
            return document.exported_entry
        if document.id not in self._entries:
            self._entries[document.id] = Entry()  # for documents that refer to each other in a circle
            is_received = document.source not in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)
            related = self._related(document) if is_received else UNRELATED
            entry = post(document, self._client, self._chart, related, self._fallbacks)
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

    def _related(self, document: Document) -> Related:
        related = as_corrected(self.references, document) + as_correction(self, document)
        if document.invoice.details.kind is DocumentKind.COMPLEMENT:
            return related + as_complement(self.references, document)
        related += as_complemented(self.references, document)
        if document.invoice.credit_note or document.invoice.net < 0:
            return related + as_credit_note(self, document)
        return related + self.deposits.as_final(document) + self.deposits.as_deposit(document)
