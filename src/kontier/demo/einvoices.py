"""Writes the demo's invoices as e-invoices. They are samples, not validated documents."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from kontier.demo.pages import invoice_page, pdf
from kontier.domain.invoices import Invoice, LineKind
from kontier.formats.einvoices.printed import negated, net_sum

_NOTE = "Synthetic sample of the Kontier demo. Its parties do not exist."
_PAYMENT_CODES = {"transfer": 58, "direct debit": 59, "card": 48}


def xml(invoice: Invoice, syntax: str) -> bytes:
    """The invoice as `ubl`, `cii` or `fatturapa`. A credit note prints positive amounts."""
    if invoice.credit_note:
        invoice = negated(invoice)
    text = (
        _templates()
        .get_template(f"{syntax}.xml")
        .render(
            invoice=invoice,
            note=_NOTE,
            type_code=invoice.details.type_code or (381 if invoice.credit_note else 380),
            details=invoice.details,
            categories={line.vat_rate: line.details.vat_category for line in invoice.lines},
            payment_code=_PAYMENT_CODES[invoice.payment_method],
            items=[line for line in invoice.lines if line.kind is LineKind.ITEM],
            extras=[line for line in invoice.lines if line.kind is not LineKind.ITEM],
            net=net_sum(invoice.lines),
            charges=net_sum(line for line in invoice.lines if line.kind is LineKind.CHARGE),
            discounts=-net_sum(line for line in invoice.lines if line.kind is LineKind.DISCOUNT),
        )
    )
    return text.encode()


def zugferd(invoice: Invoice) -> bytes:
    """The invoice as a page to look at, with its CII data attached."""
    return pdf(invoice_page(invoice), {"factur-x.xml": xml(invoice, "cii")})


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("kontier.demo"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
