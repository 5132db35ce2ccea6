"""Italy's VAT complements (TD16 to TD19): a complement and its invoice are one cost.

The invoice's entry has the cost and the VAT. A complement that has left for the ledger first has booked these
itself, so its invoice is excluded or, if there is more to that, takes the complement back.
"""

from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.complement_pairs import Pair, untaxed_net
from kontier.posting.references import References
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged, reversal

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
    doubt = (
        UNRELATED
        if _agrees(pair)
        else flagged(Problem("flag.complement_differs", number=other.invoice.number), CONFIRMABLE, other)
    )
    if not is_complement:
        return doubt + _as_invoice(group, document, pair)
    if document.sent or doubt is not UNRELATED:
        return doubt
    return Related(exclusion=Problem("exclusion.complement", number=other.invoice.number))


def as_self_invoice(references: References, document: Document) -> Related:
    """A self-invoice that names a stored invoice would book its cost again."""
    is_self_invoice = document.invoice.details.kind is DocumentKind.SELF_INVOICE
    for other in references.named_by(document) if is_self_invoice else ():
        return flagged(Problem("flag.cost_booked_by", number=other.invoice.number), CONFIRMABLE, other)
    return UNRELATED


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
    if is_all and _amounts_agree(pair):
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
    """Whether the invoices' entries have, or will have, what their complement declares."""
    declared, invoices = pair.complement.invoice, [document.invoice for document in pair.invoices]
    exported = [document.exported_entry for document in pair.invoices if document.exported_entry]
    if len(exported) == len(invoices):
        treated = (
            (posting.vat, posting.allocation.treatment) for entry in exported for posting in entry.postings
        )
        booked = sum(
            (vat for vat, treatment in treated if treatment and treatment.is_self_assessed), Decimal(0)
        )
        return abs(booked - sum(total.tax for total in declared.taxes)) <= _ROUNDING
    if any(invoice.currency not in ("", declared.currency) for invoice in invoices):
        return True  # the complement gives the exchange rate
    net, named = sum(map(untaxed_net, invoices)), len(declared.details.references)
    return net == cents(declared.net) or (
        named > len(invoices) and 0 < net < declared.net and bool(pair.complement.sent)
    )
