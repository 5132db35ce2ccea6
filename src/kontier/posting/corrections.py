"""Corrected invoices: of several versions of one invoice, the ledger ends up with the last alone.

A version that has not left yet is excluded. One that has is reversed within its correction's entry.
"""

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.problems import Problem
from kontier.posting.pro_formas import is_pro_forma
from kontier.posting.references import References, is_full_correction
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged, reversal

_ANSWERS = (FlagAnswer.REPLACES, FlagAnswer.ADDS)


def as_corrected(references: References, original: Document) -> Related:
    """What a later version means for an invoice."""
    correction = references.correction_of(original)
    if not correction or original.sent or is_cancelled(references, original):
        return UNRELATED
    answer, number = _answer(correction), correction.invoice.number
    if answer is FlagAnswer.ADDS or _has_reversed(correction, original):
        return UNRELATED
    if answer is FlagAnswer.REPLACES:
        return Related(exclusion=Problem("exclusion.replaced", number=number))
    if correction.sent:  # it can no longer be asked, so the question goes to the original
        return flagged(Problem("flag.correction_booked", number=number), CONFIRMABLE, correction)
    return flagged(Problem("flag.corrected", number=number), other=correction)


def as_correction(group: DocumentGroup, correction: Document) -> Related:
    """What its earlier versions mean for an invoice."""
    original = group.references.corrected_by(correction)
    if not original:
        is_orphan = is_full_correction(correction)
        return flagged(Problem("flag.correction_without_original"), CONFIRMABLE) if is_orphan else UNRELATED
    if original.is_excluded or is_cancelled(group.references, original):
        return UNRELATED
    earlier = original.invoice
    problem = Problem("flag.correction", number=earlier.number, gross=earlier.gross or earlier.net)
    question = flagged(problem, _ANSWERS, original)
    for version in group.references.earlier_versions(correction):
        if version.sent:
            return question + reversal(group, version)
    return question


def stands(references: References, document: Document) -> bool:
    """Whether a document counts: it is neither excluded, nor replaced, nor a mere pro forma."""
    if document.is_excluded:
        return False
    if is_pro_forma(document.invoice):
        return bool(document.sent or document.handling.answer("pro_forma"))
    correction = references.correction_of(document)
    return (
        not correction or _answer(correction) is not FlagAnswer.REPLACES or is_cancelled(references, document)
    )


def is_cancelled(references: References, invoice: Document) -> bool:
    """Whether a credit note takes all of an invoice back, and no correction has done so before."""
    correction = references.correction_of(invoice)
    notes = (other for other in references.naming(invoice) if not other.is_excluded)
    is_reversed = correction is not None and _has_reversed(correction, invoice)
    return not is_reversed and any(note.invoice.net == -invoice.invoice.net for note in notes)


def _answer(correction: Document) -> FlagAnswer | None:
    """A correction that left before its original came was confirmed as replacing that."""
    if correction.sent and correction.handling.answer("correction_without_original"):
        return FlagAnswer.REPLACES
    return correction.handling.answer("correction")


def _has_reversed(correction: Document, original: Document) -> bool:
    items = correction.exported_entry.items if correction.exported_entry else ()
    return any(item.allocation.reverses == original.id for item in items)
