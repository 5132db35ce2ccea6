"""Credit notes and negative invoices: their sign, and what they give back."""

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.problems import Problem
from kontier.posting.corrections import stands
from kontier.posting.deposits import deposit_not_found
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged, own_items, reversal
from kontier.posting.rows import negated


def as_credit_note(group: DocumentGroup, note: Document) -> Related:
    """What the invoice that it names means for a credit note."""
    original = next(iter(group.references.named_by(note)), None)
    related = _sign(note, original) + _deposits_given_back(group, note, original)
    if original and not stands(group.references, original):
        related += flagged(
            Problem("flag.reference_excluded", number=original.invoice.number), CONFIRMABLE, original
        )
    return related


def _sign(note: Document, original: Document | None) -> Related:
    """A credit note with negative amounts may mean either, and so may one for a negative invoice."""
    invoice, of_negative = note.invoice, original is not None and original.invoice.net < 0
    if not invoice.credit_note or not (invoice.details.printed_negative or of_negative):
        return UNRELATED
    if original and (invoice.details.printed_negative or original.invoice.net == invoice.net):
        return Related(turns_sign=of_negative)
    problem = Problem("flag.sign_unclear", amount=abs(invoice.gross or invoice.net))
    raises = note.handling.answer("sign_unclear") is FlagAnswer.RAISES
    return Related(turns_sign=raises) + flagged(problem, (FlagAnswer.REDUCES, FlagAnswer.RAISES))


def _deposits_given_back(group: DocumentGroup, note: Document, original: Document | None) -> Related:
    """Cancelling a final invoice undoes what that took off, so its deposits stand again."""
    prepaid = note.invoice.details.prepaid
    if prepaid >= 0:
        return UNRELATED
    if not original or prepaid != -original.invoice.details.prepaid:
        return UNRELATED if prepaid == note.invoice.gross else deposit_not_found(note)
    deductions = (item for item in own_items(group, original) if item.allocation.reverses)
    return Related(tuple(map(negated, deductions)), flags=reversal(group, original).flags)
