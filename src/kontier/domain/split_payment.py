"""Split payment: the VAT that the buyer pays to the state instead of the supplier."""

from decimal import Decimal

from kontier.domain.invoices import Invoice


def split_vat(invoice: Invoice) -> Decimal:
    """The invoice's VAT that is under split payment."""
    if not invoice.details.split_payment:
        return Decimal(0)
    unsplit = sum(vat.amount for vat in invoice.details.unsplit_vat)
    return sum((total.tax for total in invoice.taxes), Decimal(0)) - unsplit


def split_share(invoice: Invoice, rate: Decimal) -> Decimal:
    """The share of the invoice's VAT at one rate that is under split payment."""
    if not invoice.details.split_payment:
        return Decimal(0)
    unsplit = sum((vat.amount for vat in invoice.details.unsplit_vat if vat.rate == rate), Decimal(0))
    whole = sum(total.tax for total in invoice.taxes if total.rate == rate)
    return 1 - unsplit / whole if whole else Decimal(1)
