"""Italy's VAT complements (TD16 to TD19): a complement and its invoice are one cost.

The invoice's entry has the cost and the VAT. A complement that has left for the ledger first has booked these
itself, so its invoice is excluded or, if there is more to that, takes the complement back. Where the invoice
has left without that VAT, the complement books the VAT alone.
"""

from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.entries import TaxedAmount
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.complement_pairs import Pair, untaxed_net
from kontier.posting.references import References
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged, reversal, taken_back
from kontier.posting.rows import without_net

_ROUNDING = Decimal("0.02")


def as_paired(group: DocumentGroup, document: Document, pair: Pair | None) -> Related:
    """What the other documents of its pair mean for a complement or an invoice."""
    if not pair:
        return UNRELATED
    is_complement = document is pair.complement
    other = pair.invoices[0] if is_complement else pair.complement
    if not pair.proved:
        problem = Problem("flag.possible_complement", number=other.invoice.number)
        return flagged(problem, (FlagAnswer.SAME, FlagAnswer.SEPARATE), other, pair.subject)
    if is_complement and not document.sent and all(invoice.sent for invoice in pair.invoices):
        if _has_declared_vat(pair):
            return _excluded(other)
        if _amounts_agree(pair):
            return _with_missing_vat(pair)
    doubt = (
        UNRELATED
        if _agrees(pair)
        else flagged(Problem("flag.complement_differs", number=other.invoice.number), CONFIRMABLE, other)
    )
    if not is_complement:
        return doubt + _as_invoice(group, document, pair)
    if document.sent or doubt is not UNRELATED:
        return doubt
    return _excluded(other)


def as_self_invoice(references: References, document: Document) -> Related:
    """A self-invoice that names a stored invoice would book its cost again."""
    is_self_invoice = document.invoice.details.kind is DocumentKind.SELF_INVOICE
    for other in references.named_by(document) if is_self_invoice else ():
        return flagged(Problem("flag.cost_booked_by", number=other.invoice.number), CONFIRMABLE, other)
    return UNRELATED


def _excluded(invoice: Document) -> Related:
    return Related(exclusion=Problem("exclusion.complement", number=invoice.invoice.number))


def _with_missing_vat(pair: Pair) -> Related:
    """A complement's VAT in place of what its invoices have booked, unless the ledger has it elsewhere."""
    first = pair.invoices[0]
    if pair.complement.handling.answer("complement_not_booked") is FlagAnswer.SAME:
        return _excluded(first)
    booked = [taken_back(item, invoice) for invoice in pair.invoices for item in _owed_vat(invoice)]
    problem = Problem(
        "flag.complement_not_booked",
        number=first.invoice.number,
        declared=abs(_declared_vat(pair)),
        booked=abs(cents(sum((item.vat for item in booked), Decimal(0)))),
    )
    return Related(tuple(booked), vat_only=True) + flagged(problem, (FlagAnswer.ADDS, FlagAnswer.SAME), first)


def _has_declared_vat(pair: Pair) -> bool:
    booked = sum(item.vat for invoice in pair.invoices for item in _owed_vat(invoice))
    return abs(booked - _declared_vat(pair)) <= _ROUNDING


def _declared_vat(pair: Pair) -> Decimal:
    return cents(sum((total.tax for total in pair.complement.invoice.taxes), Decimal(0)))


def _owed_vat(invoice: Document) -> list[TaxedAmount]:
    """The VAT that an invoice has booked as owed: as the journal shows it, or else as it was exported."""
    exported = invoice.exported_entry.postings if invoice.exported_entry else ()
    return [
        without_net(item)
        for item in invoice.ledger_vat or exported
        if item.allocation.treatment and item.allocation.treatment.is_self_assessed
    ]


def _as_invoice(group: DocumentGroup, document: Document, pair: Pair) -> Related:
    complement, invoice = pair.complement, document.invoice
    is_foreign = invoice.currency not in ("", complement.invoice.currency) and complement.invoice.net
    billed = sum(untaxed_net(other.invoice) for other in pair.invoices)
    declared = Related(
        complement=complement.invoice,
        exchange_rate=abs(billed / complement.invoice.net) if is_foreign else None,
    )
    if document.sent or not complement.sent:
        return declared
    is_all = untaxed_net(invoice) == cents(invoice.net) and not invoice.details.withholding
    sent = complement.exported_entry
    has_cost = not sent or any(item.net for item in sent.items)
    if is_all and has_cost and _amounts_agree(pair):
        return Related(exclusion=Problem("exclusion.booked_by_complement", number=complement.invoice.number))
    if len(pair.invoices) > 1:
        return flagged(Problem("flag.partly_booked", number=complement.invoice.number), other=complement)
    return declared + reversal(group, complement)


def _agrees(pair: Pair) -> bool:
    """Whether the amounts agree, or a person has confirmed the difference on one of the documents."""
    documents = (pair.complement, *pair.invoices)
    return _amounts_agree(pair) or any(
        document.handling.answer("complement_differs") for document in documents
    )


def _amounts_agree(pair: Pair) -> bool:
    """Whether the invoices bill the net amount that their complement declares."""
    declared, invoices = pair.complement.invoice, [document.invoice for document in pair.invoices]
    if any(invoice.currency not in ("", declared.currency) for invoice in invoices):
        return True  # the complement gives the exchange rate
    net, named = sum(map(untaxed_net, invoices)), len(declared.details.references)
    return net == cents(declared.net) or (
        named > len(invoices) and 0 < net < declared.net and bool(pair.complement.sent)
    )
