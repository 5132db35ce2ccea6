"""Credit notes and negative invoices: their sign, and what they give back."""

from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.problems import Problem
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment
from kontier.posting.corrections import stands
from kontier.posting.credited_accruals import with_accruals_of
from kontier.posting.deposits import deposit_not_found
from kontier.posting.references import in_order
from kontier.posting.related import (
    UNRELATED,
    DocumentGroup,
    Related,
    flagged,
    ledger_differs,
    own_items,
    reversal,
)
from kontier.posting.rows import negated

_MAY_NOT_COUNT = ("possible_duplicate", "possible_overlap", "question")


def as_credit_note(group: DocumentGroup, note: Document) -> Related:
    """What the invoice that it names means for a credit note."""
    original = next(iter(group.references.named_by(note)), None)
    related = _sign(note, original) + _deposits_given_back(group, note, original)
    if original:
        related += _on_the_same_terms(group, note, original) + _excess(group, note, original)
        related += with_accruals_of(original, group.entry(original), note)
        if any(flag.code in _MAY_NOT_COUNT for flag in group.entry(original).flags):
            related += flagged(Problem("flag.waits_for", number=original.invoice.number), other=original)
    if original and not stands(group.references, original):
        related += flagged(
            Problem("flag.reference_excluded", number=original.invoice.number), CONFIRMABLE, original
        )
    return related


def _on_the_same_terms(group: DocumentGroup, note: Document, original: Document) -> Related:
    """A credit note is taxed and converted as its invoice was, where it prints nothing else."""
    charged_vat = any(line.vat_rate for line in original.invoice.lines)
    precedents = []
    for item in own_items(group, original) if original.sent else ():
        treatment = item.allocation.treatment
        if treatment and charged_vat and treatment.kind is TaxKind.EXEMPT and original.ledger_items:
            treatment = TaxTreatment(TaxKind.DOMESTIC, deductible=Decimal(0))  # the ledger took the key away
        precedents += [Precedent(item.allocation.account, treatment)] if treatment else []
    complement = None if original.sent else group.related(original).complement
    rate = group.entry(original).exchange_rate if original.invoice.currency == note.invoice.currency else None
    return Related(complement=complement, exchange_rate=rate, precedents=tuple(precedents))


def _excess(group: DocumentGroup, note: Document, original: Document) -> Related:
    """Flags a credit note that, with those before it, gives back more than its one invoice billed."""
    credited = -sum(
        other.invoice.net
        for other in group.references.naming(original)
        if other.invoice.net < 0 and other.invoice.details.kind is not DocumentKind.COMPLEMENT
        if len(other.invoice.details.references) == 1 and stands(group.references, other)
        if other.sent or in_order(other) <= in_order(note)
    )
    if len(note.invoice.details.references) > 1 or not 0 < original.invoice.net < credited:
        return UNRELATED
    problem = Problem(
        "flag.credit_exceeds", number=original.invoice.number, credited=credited, net=original.invoice.net
    )
    return flagged(problem, CONFIRMABLE, original)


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
    if ledger_differs(group, original):  # its rows do not tell what was taken off
        return deposit_not_found(note)
    deductions = (item for item in own_items(group, original) if item.allocation.reverses)
    return Related(tuple(map(negated, deductions)), flags=reversal(group, original).flags)
