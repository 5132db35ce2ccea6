"""Gathering from the books what posting needs, and posting stored documents with it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.exporting.already_sent import AlreadySent
from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.complement_groups import ComplementGroups
from kontier.books.posting.duplicate_flags import duplicate_flag
from kontier.books.posting.precedents import Precedents
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.charts import AccountKind
from kontier.domain.coding import Coding
from kontier.domain.documents import UNHANDLED, Document, PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.flags import Settlement
from kontier.domain.invoice_details import NO_DETAILS, DocumentKind
from kontier.domain.journal import LedgerDifference, Posting, ledger_number
from kontier.domain.lines import Origin
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.domain.tax import TaxTreatment
from kontier.posting.document_flags import LASTING_CODES
from kontier.posting.entry import NO_FALLBACKS, Fallbacks
from kontier.posting.ledger_items import ledger_items, ledger_vat
from kontier.posting.supplier_documents import SupplierDocuments
from kontier.posting.treatments import TreatmentChooser
from kontier.store import accounts, comparisons, documents, invoices, matches

_NO_TRIALS: Mapping[int, Coding] = {}
_RECENT_INVOICES = 30


class Poster:
    """Posts documents as the books stand within one transaction. `client` overrides the stored profile."""

    def __init__(
        self, connection: Connection, client: ClientProfile | None = None, fallbacks: Fallbacks = NO_FALLBACKS
    ) -> None:
        self._connection, self._fallbacks = connection, fallbacks
        self.client = client or load_profile(connection)
        self.chart = load_chart(connection, self.client)
        self._precedents = Precedents(connection, self.client, self.chart)
        self._already_sent = AlreadySent(connection)

    def posted(
        self, invoice_ids: Iterable[int], trials: Mapping[int, Coding] = _NO_TRIALS
    ) -> list[PostedDocument]:
        """These stored documents with their entries. `trials` are codings to try, by line id."""
        return self.posted_invoices(invoices.by_ids(self._connection, invoice_ids), trials)

    def posted_invoices(
        self, asked: Sequence[StoredInvoice], trials: Mapping[int, Coding] = _NO_TRIALS
    ) -> list[PostedDocument]:
        """Like `posted`, for invoices at hand. One that is not stored, and its lines, have negative ids."""
        by_id, by_supplier = self._documents(asked, trials)
        posted = (_with_entry(stored, by_id[stored.id], by_supplier[stored.supplier_id]) for stored in asked)
        differences = comparisons.unconfirmed(self._connection, [key for key in by_id if by_id[key].sent])
        return [_with_difference(document, differences.get(document.stored.id)) for document in posted]

    def tried(
        self, stored: StoredInvoice, trials: Mapping[int, Coding], line_id: int
    ) -> tuple[PostedDocument, tuple[TaxTreatment, ...]]:
        """One invoice posted with trial codings, and the treatments that one of its lines allows."""
        by_id, by_supplier = self._documents([stored], trials)
        document = by_id[stored.id]
        line = document.invoice.lines[document.line_ids.index(line_id)]
        treatments = TreatmentChooser(document, self.client, self.chart).offered(line)
        return _with_entry(stored, document, by_supplier[stored.supplier_id]), treatments

    def deposit_candidates(self, final: StoredInvoice) -> list[PostedDocument]:
        """The invoices that a final invoice could settle: deposit invoices first, and the newest first."""
        recent = documents.latest_ids(self._connection, final.supplier_id, _RECENT_INVOICES)
        by_id, by_supplier = self._documents(
            invoices.by_ids(self._connection, {final.id, *recent}), _NO_TRIALS
        )
        group = by_supplier[final.supplier_id]
        deposits = group.deposits
        newest_first = deposits.available(by_id[final.id], reversed(group.references.documents))
        available = sorted(newest_first, key=lambda other: not deposits.is_deposit(other))
        return self.posted(other.id for other in available)

    def _documents(
        self, asked: Sequence[StoredInvoice], trials: Mapping[int, Coding]
    ) -> tuple[dict[int, Document], dict[int, SupplierDocuments]]:
        """These invoices and all that bear on them, as documents by id and as groups by supplier id."""
        everything = [*asked, *self._related(asked)]
        ids = [stored.id for stored in everything]
        handling, in_journal = (
            documents.handling(self._connection, ids),
            documents.in_journal(self._connection, ids),
        )
        exported = documents.exported_entries(self._connection, filter(None, map(_exported_id, everything)))
        known_ibans, suspects = self._known_ibans(everything), matches.suspects(self._connection, ids)
        sent = {stored.id: _sent(stored, stored.id in in_journal) for stored in everything}
        booked = self._journal_postings(everything, sent)
        repeats = self._already_sent.flags(stored for stored in everything if not sent[stored.id])
        by_id, by_group = {}, defaultdict(list)
        for stored in everything:
            codings = tuple(trials.get(line.line.id, line.coding) for line in stored.lines)
            rows = booked.get(stored.id, ())
            by_id[stored.id] = Document(
                stored.id,
                stored.invoice,
                tuple(line.line.id for line in stored.lines),
                codings,
                stored.source,
                handling.get(stored.id, UNHANDLED),
                sent[stored.id],
                exported.get(stored.id),
                self._precedents.of(
                    stored.supplier_id, {part.account for coding in codings for part in coding}
                ),
                frozenset(known_ibans[stored.supplier_id]),
                self._lasting_answers,
                exported_alone=bool(_exported_id(stored)) and stored.id not in exported,
                ledger_items=ledger_items(
                    rows if self.chart.has_tax_keys else (), self.chart, stored.invoice.date
                ),
                ledger_vat=ledger_vat(rows, self.chart) if rows else (),
                supplier_id=self._complements.namesakes.get(stored.supplier_id, stored.supplier_id),
                file_id=stored.file_id,
                doubts=(*map(duplicate_flag, suspects.get(stored.id, ())), *repeats.get(stored.id, ())),
            )
            by_group[self._group_id(stored)].append(by_id[stored.id])
        groups = {
            group_id: SupplierDocuments(group, self.client, self.chart, self._fallbacks)
            for group_id, group in by_group.items()
        }
        return by_id, {stored.supplier_id: groups[self._group_id(stored)] for stored in asked}

    def _related(self, asked: Sequence[StoredInvoice]) -> list[StoredInvoice]:
        """The documents that refer to others, those that they name, and any with the same number.

        Any invoice of a supplier with VAT complements may be the one that a complement belongs to.
        """
        connection, group_ids = self._connection, set(map(self._group_id, asked))
        complemented = {
            supplier for supplier, group in self._complements.groups.items() if group in group_ids
        }
        supplier_ids = group_ids | complemented
        wanted = documents.referring_ids(connection, supplier_ids)
        wanted |= documents.received_from(connection, complemented)
        if any(stored.invoice.details is not NO_DETAILS for stored in asked):
            wanted |= documents.booked_on_ids(connection, supplier_ids, self._advance_accounts)
        asked_ids = {stored.id for stored in asked}
        related = invoices.by_ids(connection, wanted - asked_ids)
        numbers = {pair for stored in (*asked, *related) for pair in self._numbers_wanted(stored)}
        named = documents.numbered_ids(connection, numbers) - wanted - asked_ids
        return related + invoices.by_ids(connection, named)

    def _numbers_wanted(self, stored: StoredInvoice) -> set[tuple[int, str]]:
        """The ledger may have a complement's invoice under any supplier of its group."""
        named = _numbers_named(stored)
        if stored.invoice.details.kind is not DocumentKind.COMPLEMENT:
            return named
        members = self._complements.members.get(stored.supplier_id, {stored.supplier_id})
        return {(supplier_id, number) for supplier_id in members for _, number in named}

    def _known_ibans(self, stored_invoices: Sequence[StoredInvoice]) -> Mapping[int, set[str]]:
        """By supplier id: its own, those that a person confirmed, and those of invoices that have left."""
        known: dict[int, set[str]] = defaultdict(set)
        for stored in stored_invoices:
            known[stored.supplier_id].update(filter(None, [stored.invoice.supplier.iban]))
        others = {
            (stored.supplier_id, iban)
            for stored in stored_invoices
            for iban in stored.invoice.details.ibans[:1]
            if iban not in known[stored.supplier_id]
        }
        if others:
            supplier_ids, ibans = map(set, zip(*others, strict=True))
            confirmed = {
                (supplier, answer.subject)
                for supplier, answer in self._answers
                if answer.code == "changed_iban"
            }
            for supplier_id, iban in confirmed | documents.ibans_paid_before(
                self._connection, supplier_ids, ibans
            ):
                known[supplier_id].add(iban)
        return known

    def _journal_postings(
        self, stored_invoices: Sequence[StoredInvoice], sent: Mapping[int, DocumentState | None]
    ) -> Mapping[int, list[Posting]]:
        """The ledger's rows for the invoices that a waiting one may take back or complement."""
        waiting = {self._group_id(stored) for stored in stored_invoices if not sent[stored.id]}
        ids = [
            stored.id
            for stored in stored_invoices
            if sent[stored.id] is DocumentState.IN_LEDGER and self._group_id(stored) in waiting
            if self.chart.has_tax_keys or stored.supplier_id in self._complements.groups
        ]
        return documents.journal_postings(self._connection, ids) if ids else {}

    def _group_id(self, stored: StoredInvoice) -> int:
        """The id of the supplier with whose documents an invoice is posted."""
        return self._complements.groups.get(stored.supplier_id, stored.supplier_id)

    @cached_property
    def _complements(self) -> ComplementGroups:
        return ComplementGroups(self._connection)

    @cached_property
    def _answers(self) -> list[tuple[int, Settlement]]:
        return documents.settlements(self._connection)

    @cached_property
    def _lasting_answers(self) -> frozenset[Settlement]:
        return frozenset(answer for _, answer in self._answers if answer.code in LASTING_CODES)

    @cached_property
    def _advance_accounts(self) -> Collection[str]:
        numbers = accounts.chart(self._connection)
        return [number for number in numbers if self.chart.traits(number).kind is AccountKind.ADVANCE]


def _with_entry(stored: StoredInvoice, document: Document, group: SupplierDocuments) -> PostedDocument:
    return PostedDocument(stored, group.state(document), group.entry(document), document.handling)


def _with_difference(document: PostedDocument, difference: LedgerDifference | None) -> PostedDocument:
    """The only flag of a document that has left is that the ledger has another amount."""
    return (
        replace(document, entry=replace(document.entry, flags=(difference.flag,))) if difference else document
    )


def _exported_id(stored: StoredInvoice) -> int:
    return stored.id if any(line.batch for line in stored.lines) else 0


def _sent(stored: StoredInvoice, in_journal: bool) -> DocumentState | None:
    """An invoice is in the ledger too if a later history has booked its lines."""
    if in_journal or any(line.line.origin not in (None, Origin.DECISION) for line in stored.lines):
        return DocumentState.IN_LEDGER
    return DocumentState.EXPORTED if _exported_id(stored) else None


def _numbers_named(stored: StoredInvoice) -> set[tuple[int, str]]:
    """A received invoice's own number and those of its references, also as a ledger would have them."""
    if stored.source in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL):
        return set()
    named = [reference.number for reference in stored.invoice.details.references]
    spellings = {spelling for number in named for spelling in (number, ledger_number(number), number.upper())}
    return {(stored.supplier_id, number) for number in (stored.invoice.number, *spellings) if number}
