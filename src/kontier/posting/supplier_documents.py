"""Posting documents that depend on each other: corrections, credit notes, deposits and VAT complements."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from kontier.domain.charts import Chart
from kontier.domain.coding import is_complete
from kontier.domain.documents import Document
from kontier.domain.entries import DocumentState, Entry, RowRole
from kontier.domain.flags import CONFIRMABLE, Flag, FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import InvoiceSource
from kontier.posting.deposits import Deposits, taken_back
from kontier.posting.entry import NO_FALLBACKS, UNRELATED, Fallbacks, Related, post
from kontier.posting.references import References, is_full_correction
from kontier.posting.rows import negated

_CORRECTION_ANSWERS = (FlagAnswer.REPLACES, FlagAnswer.ADDS)
_SIGN_ANSWERS = (FlagAnswer.REDUCES, FlagAnswer.RAISES)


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
        self._references = References(documents)
        self._entries: dict[int, Entry] = {}
        self.deposits = Deposits(self._references, chart, self.entry, self._stands)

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
        related = self._as_corrected(document) + self._as_correction(document)
        if document.invoice.details.kind is DocumentKind.COMPLEMENT:
            return related + self._as_complement(document)
        related += self._as_complemented(document)
        if document.invoice.credit_note or document.invoice.net < 0:
            return related + self._as_credit_note(document)
        return related + self._as_final(document)

    def _as_corrected(self, original: Document) -> Related:
        """An invoice that has not left yet gives way to its correction."""
        correction = self._references.correction_of(original)
        if not correction or original.sent or self._is_cancelled(original):
            return UNRELATED
        answer, number = _correction_answer(correction), correction.invoice.number
        if answer is FlagAnswer.ADDS or _reverses(correction, original):
            return UNRELATED
        if answer is FlagAnswer.REPLACES:
            return Related(exclusion=Problem("exclusion.replaced", number=number))
        answers = CONFIRMABLE if correction.sent else ()
        return Related(
            flags=(Flag(Problem("flag.corrected", number=number), "", answers, other_id=correction.id),)
        )

    def _as_correction(self, correction: Document) -> Related:
        """A correction takes back the version that is in the ledger, if one is."""
        original = self._references.corrected_by(correction)
        if not original:
            named = [reference.number for reference in correction.invoice.details.references]
            missing = Flag(Problem("flag.correction_without_original", numbers=named), "", CONFIRMABLE)
            return Related(flags=(missing,)) if is_full_correction(correction) else UNRELATED
        if original.handling.exclusion or self._is_cancelled(original):
            return UNRELATED
        earlier = original.invoice
        problem = Problem("flag.correction", number=earlier.number, gross=earlier.gross or earlier.net)
        flag = Flag(problem, "", _CORRECTION_ANSWERS, other_id=original.id)
        related = Related(flags=(flag,))
        if correction.handling.answer("correction") is FlagAnswer.ADDS:
            return related
        for version in self._references.earlier_versions(correction):
            if version.sent:
                return related + self._reversal(version, with_withholding=True)
            if _correction_answer(version) is FlagAnswer.ADDS:
                break
        return related

    def _as_final(self, invoice: Document) -> Related:
        deposits = self.deposits.settled_by(invoice)
        if isinstance(deposits, Flag):
            return Related(flags=(deposits,))
        return sum((self._reversal(deposit) for deposit in deposits), UNRELATED)

    def _reversal(self, other: Document, *, with_withholding: bool = False) -> Related:
        """Another document's amounts to take back, once it is certain what they are."""
        items, entry = self.deposits.own_items(other), self.entry(other)
        is_settled = other.sent or self.state(other) is DocumentState.READY
        # A journal without tax keys does not tell which VAT belongs to which cost.
        vat_is_known = all(item.allocation.treatment for item in items) or other.source is InvoiceSource.TABLE
        if not (is_settled and items and vat_is_known and all(item.allocation.account for item in items)):
            return Related(
                flags=(Flag(Problem("flag.waits_for", number=other.invoice.number), other_id=other.id),)
            )
        withheld = sum((row.amount for row in entry.rows if row.role is RowRole.WITHHOLDING), Decimal(0))
        return Related(taken_back(items, other), withheld if with_withholding else Decimal(0))

    def _as_credit_note(self, note: Document) -> Related:
        original = next(iter(self._references.named_by(note)), None)
        related = _credit_sign(note, original)
        if original and self._was_never_booked(original):
            problem = Problem("flag.reference_excluded", number=original.invoice.number)
            related += Related(flags=(Flag(problem, "", CONFIRMABLE, other_id=original.id),))
        details = note.invoice.details
        if details.prepaid >= 0:
            return related
        if original and details.prepaid == -original.invoice.details.prepaid:
            # Cancelling a final invoice gives its deposits back.
            deductions = [item for item in self.deposits.own_items(original) if item.allocation.reverses]
            waiting = Related(flags=self._reversal(original).flags)
            return related + waiting + Related(tuple(map(negated, deductions)))
        problem = Problem("flag.deposit_not_found", prepaid=cents(abs(details.prepaid)))
        doubt = Related(flags=(Flag(problem, str(cents(details.prepaid)), CONFIRMABLE),))
        return related if details.prepaid == note.invoice.gross else related + doubt

    def _as_complement(self, complement: Document) -> Related:
        """A complement adds nothing to its invoice, whose entry has the VAT."""
        invoice = self._references.complemented_by(complement)
        if not invoice or complement.sent:
            return UNRELATED
        return _paired(
            complement, complement, invoice, Problem("exclusion.complement", number=invoice.invoice.number)
        )

    def _as_complemented(self, invoice: Document) -> Related:
        """Where the complement has left first, it has booked the cost."""
        complement = self._references.complement_of(invoice)
        if not complement or not complement.sent or invoice.sent:
            return Related(complement=complement.invoice if complement else None)
        exclusion = Problem("exclusion.booked_by_complement", number=complement.invoice.number)
        return _paired(invoice, complement, invoice, exclusion)

    def _stands(self, document: Document) -> bool:
        correction = self._references.correction_of(document)
        replaced = correction and _correction_answer(correction) is FlagAnswer.REPLACES
        unbooked = document.invoice.details.kind is DocumentKind.PRO_FORMA and not document.handling.answer(
            "pro_forma"
        )
        return not (document.handling.exclusion or replaced or (unbooked and not document.sent))

    def _is_cancelled(self, invoice: Document) -> bool:
        """Whether a credit note takes all of an invoice back, so that no correction needs to."""
        correction = self._references.correction_of(invoice)
        return not (correction and _reverses(correction, invoice)) and any(
            other.invoice.net == -invoice.invoice.net
            and not other.handling.exclusion
            and invoice in self._references.named_by(other)
            for other in self._references.documents
        )

    def _was_never_booked(self, original: Document) -> bool:
        return not self._stands(original) and not (
            self._is_cancelled(original)
            and self._references.correction_of(original)
            and not original.handling.exclusion
        )


def _correction_answer(correction: Document) -> FlagAnswer | None:
    """Confirming a correction whose original was not there yet says that it replaces it."""
    if correction.handling.answer("correction_without_original") and correction.sent:
        return FlagAnswer.REPLACES
    return correction.handling.answer("correction")


def _reverses(correction: Document, original: Document) -> bool:
    items = correction.exported_entry.items if correction.exported_entry else ()
    return any(item.allocation.reverses == original.id for item in items)


def _credit_sign(note: Document, original: Document | None) -> Related:
    """A credit note with negative amounts may mean either, and so may one for a negative invoice."""
    invoice, of_negative = note.invoice, original is not None and original.invoice.net < 0
    if not invoice.credit_note or not (invoice.details.printed_negative or of_negative):
        return UNRELATED
    if original and (invoice.details.printed_negative or original.invoice.net == invoice.net):
        return Related(turns_sign=of_negative)
    flag = Flag(Problem("flag.sign_unclear", amount=abs(invoice.gross or invoice.net)), "", _SIGN_ANSWERS)
    return Related(turns_sign=note.handling.answer("sign_unclear") is FlagAnswer.RAISES, flags=(flag,))


def _paired(later: Document, complement: Document, invoice: Document, exclusion: Problem) -> Related:
    """Excludes the one of a pair that would book the cost again, once their amounts agree."""
    declared, billed = complement.invoice, invoice.invoice
    untaxed = sum(
        (
            line.amount
            for line in billed.lines
            if line.amount and line.details.vat_category.startswith(("N6", "AE"))
        ),
        Decimal(0),
    )
    agree = billed.currency not in ("", declared.currency) or cents(declared.net) in (
        cents(billed.net),
        cents(untaxed),
    )
    if invoice.exported_entry:
        postings = invoice.exported_entry.postings
        booked = sum((posting.vat for posting in postings if posting.gross == posting.net), Decimal(0))
        agree = agree and abs(booked - sum(total.tax for total in declared.taxes)) <= Decimal("0.02")
    if agree or later.handling.answer("complement_differs"):
        return Related(exclusion=exclusion)
    other = invoice if later is complement else complement
    problem = Problem("flag.complement_differs", number=other.invoice.number)
    return Related(flags=(Flag(problem, "", CONFIRMABLE, other_id=other.id),))
