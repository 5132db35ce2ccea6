"""What an invoice prints beyond its lines and totals: the facts that decide how it is posted."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.periods import ServicePeriod
from kontier.i18n.messages import Term


class DocumentKind(Term):
    """What a document is, whatever its syntax calls it. A credit note is an `invoice` with turned signs."""

    INVOICE = "invoice"
    CORRECTION = "corrected invoice"
    DEPOSIT = "deposit invoice"
    FINAL = "final invoice"
    PRO_FORMA = "pro forma"
    SELF_BILLED = "self-billed invoice"
    COMPLEMENT = "VAT complement"  # the buyer's own, to a supplier's invoice without VAT: TD16 to TD19
    SELF_INVOICE = "self-invoice"  # the other documents that a buyer writes to itself: TD20-23, TD27-29


@dataclass(frozen=True, slots=True)
class InvoiceReference:
    """An earlier invoice that a document names."""

    number: str
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class CashDiscount:
    """Skonto: the percentage off for paying within some days, of `basis` or else of the amount due."""

    percent: Decimal
    days: int | None = None
    basis: Decimal | None = None


@dataclass(frozen=True, slots=True)
class UnsplitVat:
    """VAT at one rate that goes to the supplier, on an invoice whose other VAT is under split payment."""

    rate: Decimal
    amount: Decimal


@dataclass(frozen=True, slots=True)
class InvoiceDetails:
    """Printed facts of one invoice. Amounts are in its currency, and signed like its lines.

    Attributes:
        kind: What the document is.
        type_code: The same as printed, such as 380 or TD01.
        seller_name: The seller's name as this invoice prints it, whatever the books call the supplier.
        seller_vat_id: Likewise.
        seller_country: That of the seller's address, as two capital letters.
        ibans: The accounts to pay to, the first one first.
        references: The invoices that it corrects, cancels, complements or settles.
        prepaid: Paid or invoiced earlier, and taken off the amount due.
        rounding: Added to the gross to give a round amount due.
        withholding: Kept back by the buyer for the state or a fund.
        payable: The amount due, where it is printed.
        split_payment: Whether the buyer pays the VAT to the state instead of the supplier.
        printed_negative: Whether a credit note printed negative amounts, which leaves its sign in doubt.
        period: The period of service.
        tax_currency: The currency in which the VAT is printed a second time.
        tax_currency_vat: That VAT.
        exchange_rate: Units of the invoice's currency for one of `tax_currency`, where a rate is printed.
        terms: The payment terms.
        cash_discounts: The discounts that those terms offer.
        notes: The notes on the whole document.
        exemption_reasons: Why no VAT is charged.
        received: The day on which the Agenzia delle Entrate delivered it.
        contribution: The part of `withholding` that is for a social security fund, such as Enasarco.
        unsplit_vat: The VAT that `split_payment` does not apply to.
    """

    kind: DocumentKind = DocumentKind.INVOICE
    type_code: str = ""
    seller_name: str = ""
    seller_vat_id: str = ""
    seller_country: str = ""
    ibans: tuple[str, ...] = ()
    references: tuple[InvoiceReference, ...] = ()
    prepaid: Decimal = Decimal(0)
    rounding: Decimal = Decimal(0)
    withholding: Decimal = Decimal(0)
    payable: Decimal | None = None
    split_payment: bool = False
    printed_negative: bool = False
    period: ServicePeriod | None = None
    tax_currency: str = ""
    tax_currency_vat: Decimal | None = None
    exchange_rate: Decimal | None = None
    terms: str = ""
    cash_discounts: tuple[CashDiscount, ...] = ()
    notes: tuple[str, ...] = ()
    exemption_reasons: tuple[str, ...] = ()
    received: datetime.date | None = None
    contribution: Decimal = Decimal(0)
    unsplit_vat: tuple[UnsplitVat, ...] = ()


NO_DETAILS = InvoiceDetails()


@dataclass(frozen=True, slots=True)
class LineDetails:
    """Printed facts of one line. `vat_category` is EN 16931's code, such as AE, or a Natura such as N6.7.

    With `includes_vat`, its amount is gross, from a table that tells no rate.
    """

    vat_category: str = ""
    unit_price: Decimal | None = None
    period: ServicePeriod | None = None
    note: str = ""
    includes_vat: bool = False


NO_LINE_DETAILS = LineDetails()
