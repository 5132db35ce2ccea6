"""Italy's VAT complements (TD16 to TD19): a complement and its invoice are one cost.

The invoice's entry has the cost and the VAT, unless the complement has left for the ledger first.
"""

from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.references import References
from kontier.posting.related import UNRELATED, Related, flagged

_ROUNDING = Decimal("0.02")


def as_complement(references: References, complement: Document) -> Related:
    """What its invoice means for a complement."""
    invoice = references.complemented_by(complement)
    if not invoice or complement.sent:
        return UNRELATED
    exclusion = Problem("exclusion.complement", number=invoice.invoice.number)
    return _gives_way(complement, invoice, exclusion, agree=_agree(complement.invoice, invoice))


def as_complemented(references: References, invoice: Document) -> Related:
    """What its complement means for an invoice."""
    complement = references.complement_of(invoice)
    if not complement:
        return UNRELATED
    if invoice.sent or not complement.sent:
        return Related(complement=complement.invoice)
    exclusion = Problem("exclusion.booked_by_complement", number=complement.invoice.number)
    is_all = invoice.invoice.currency != complement.invoice.currency or _same_net(
        complement.invoice, invoice.invoice.net
    )
    return _gives_way(invoice, complement, exclusion, agree=is_all)


def _gives_way(document: Document, other: Document, exclusion: Problem, *, agree: bool) -> Related:
    """Excludes the one of a pair that would book the cost again, once their amounts agree."""
    if agree or document.handling.answer("complement_differs"):
        return Related(exclusion=exclusion)
    return flagged(Problem("flag.complement_differs", number=other.invoice.number), CONFIRMABLE, other)


def _agree(complement: Invoice, document: Document) -> bool:
    """Whether an invoice's entry has, or will have, what its complement declares."""
    invoice = document.invoice
    if document.exported_entry:
        treated = (
            (posting.vat, posting.allocation.treatment) for posting in document.exported_entry.postings
        )
        booked = sum(
            (vat for vat, treatment in treated if treatment and treatment.is_self_assessed), Decimal(0)
        )
        return abs(booked - sum(total.tax for total in complement.taxes)) <= _ROUNDING
    if invoice.currency not in ("", complement.currency):
        return True  # the complement gives the exchange rate
    untaxed = [line for line in invoice.lines if not line.vat_rate]
    charged = [line for line in untaxed if line.details.vat_category.startswith(("N6", "AE"))] or untaxed
    return _same_net(complement, sum((line.amount or Decimal(0) for line in charged), Decimal(0)))


def _same_net(complement: Invoice, net: Decimal) -> bool:
    return cents(complement.net) == cents(net)
