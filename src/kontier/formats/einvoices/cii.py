"""Cross Industry Invoices: XRechnung, ZUGFeRD 2 and Factur-X, and ZUGFeRD 1 under its older names."""

from decimal import Decimal

from kontier.domain.invoice_details import LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party
from kontier.formats.einvoices import details, printed
from kontier.formats.einvoices.adjustments import adjustment_lines
from kontier.formats.einvoices.breakdown import EXEMPT, OUTSIDE_SCOPE, Subtotal, VatClass, totals_by_rate
from kontier.formats.einvoices.document_types import CREDIT_NOTE_CODES
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import TEXT, Element, FieldPaths, XmlFields

_HEAD = "ExchangedDocument|HeaderExchangedDocument"
_TRADE = "SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction"
_AGREEMENT = f"{_TRADE}/ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement"
_DELIVERY = f"{_TRADE}/ApplicableHeaderTradeDelivery|ApplicableSupplyChainTradeDelivery"
_SETTLEMENT = f"{_TRADE}/ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement"
_OLD_SUMS = "SpecifiedTradeSettlementMonetarySummation"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation|{_OLD_SUMS}"
_LINE_SETTLEMENT = "SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement"
_RATE = "RateApplicablePercent|ApplicablePercent"
_EXCHANGE = f"{_SETTLEMENT}/TaxApplicableTradeCurrencyExchange"
_PRICE = "SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement/NetPriceProductTradePrice"
_ADJUSTMENT_TAX = "CategoryTradeTax|AppliedTradeTax"
_DISCOUNT = "ApplicableTradePaymentDiscountTerms"
_HINT = "ReceivableSpecifiedTradeAccountingAccount|SpecifiedTradeAccountingAccount/ID"

_NOT_COUNTED = ("GROUP", "INFORMATION")  # EXTENDED lists sums of sub-lines, and parts of a set, as lines

_PARTY = FieldPaths(
    name="Name",
    country="PostalTradeAddress/CountryID",
    registrations=("SpecifiedTaxRegistration/ID", FieldPaths(id=".")),
)
_LINE = FieldPaths(
    status="AssociatedDocumentLineDocument/LineStatusReasonCode",
    notes=("AssociatedDocumentLineDocument/IncludedNote/Content", TEXT),
    name="SpecifiedTradeProduct/Name",
    detail="SpecifiedTradeProduct/Description",
    article="SpecifiedTradeProduct/SellerAssignedID",
    quantity="SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity",
    amount=f"{_LINE_SETTLEMENT}/SpecifiedTradeSettlementLineMonetarySummation|{_OLD_SUMS}/LineTotalAmount",
    tax_type=f"{_LINE_SETTLEMENT}/ApplicableTradeTax/TypeCode",
    rate=f"{_LINE_SETTLEMENT}/ApplicableTradeTax/{_RATE}",
    category=f"{_LINE_SETTLEMENT}/ApplicableTradeTax/CategoryCode",
    price=f"{_PRICE}/ChargeAmount",
    base_quantity=f"{_PRICE}/BasisQuantity",
    period_start=f"{_LINE_SETTLEMENT}/BillingSpecifiedPeriod/StartDateTime/DateTimeString",
    period_end=f"{_LINE_SETTLEMENT}/BillingSpecifiedPeriod/EndDateTime/DateTimeString",
    hint=f"{_LINE_SETTLEMENT}/{_HINT}",
)
_ADJUSTMENT = FieldPaths(
    is_charge="ChargeIndicator/Indicator|IndicatorString",
    reason="Reason|Description",
    amount="ActualAmount|AppliedAmount",
    tax_type=f"{_ADJUSTMENT_TAX}/TypeCode",
    rate=f"{_ADJUSTMENT_TAX}/{_RATE}",
    category=f"{_ADJUSTMENT_TAX}/CategoryCode",
)
_TAX = FieldPaths(
    tax_type="TypeCode",
    basis="BasisAmount",
    tax="CalculatedAmount",
    rate=_RATE,
    category="CategoryCode",
    reason="ExemptionReason",
    reason_code="ExemptionReasonCode",
)
_TERMS = FieldPaths(
    texts=("Description", TEXT),
    due="DueDateDateTime/DateTimeString",
    percent=f"{_DISCOUNT}/CalculationPercent",
    days=f"{_DISCOUNT}/BasisPeriodMeasure",
    basis=f"{_DISCOUNT}/BasisAmount",
)
_REFERENCE = FieldPaths(number="IssuerAssignedID", date="FormattedIssueDateTime/DateTimeString")
_OLD_REFERENCE = FieldPaths(number="ID", date="IssueDateTime", type="TypeCode")
_DOCUMENT = FieldPaths(
    profile="ExchangedDocumentContext/GuidelineSpecifiedDocumentContextParameter/ID",
    number=f"{_HEAD}/ID",
    type=f"{_HEAD}/TypeCode",
    date=f"{_HEAD}/IssueDateTime/DateTimeString",
    notes=(f"{_HEAD}/IncludedNote/Content", TEXT),
    documents=(f"{_AGREEMENT}/AdditionalReferencedDocument", _OLD_REFERENCE),
    seller=(f"{_AGREEMENT}/SellerTradeParty", _PARTY),
    buyer=(f"{_AGREEMENT}/BuyerTradeParty", _PARTY),
    delivered=f"{_DELIVERY}/ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString",
    currency=f"{_SETTLEMENT}/InvoiceCurrencyCode",
    payment=f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/TypeCode",
    accounts=(
        f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
        TEXT,
    ),
    terms=(f"{_SETTLEMENT}/SpecifiedTradePaymentTerms", _TERMS),
    references=(f"{_SETTLEMENT}/InvoiceReferencedDocument", _REFERENCE),
    advances=(f"{_SETTLEMENT}/SpecifiedAdvancePayment/InvoiceSpecifiedReferencedDocument", _REFERENCE),
    tax_currency=f"{_SETTLEMENT}/TaxCurrencyCode",
    rate=f"{_EXCHANGE}/ConversionRate",
    rate_source=f"{_EXCHANGE}/SourceCurrencyCode",
    rate_target=f"{_EXCHANGE}/TargetCurrencyCode",
    period_start=f"{_SETTLEMENT}/BillingSpecifiedPeriod/StartDateTime/DateTimeString",
    period_end=f"{_SETTLEMENT}/BillingSpecifiedPeriod/EndDateTime/DateTimeString",
    hint=f"{_SETTLEMENT}/{_HINT}",
    adjustments=(f"{_SETTLEMENT}/SpecifiedTradeAllowanceCharge|SpecifiedLogisticsServiceCharge", _ADJUSTMENT),
    taxes=(f"{_SETTLEMENT}/ApplicableTradeTax", _TAX),
    line_total=f"{_SUMS}/LineTotalAmount",
    charges=f"{_SUMS}/ChargeTotalAmount",
    discounts=f"{_SUMS}/AllowanceTotalAmount",
    basis=f"{_SUMS}/TaxBasisTotalAmount",
    gross=f"{_SUMS}/GrandTotalAmount",
    vat_totals=(f"{_SUMS}/TaxTotalAmount", FieldPaths(amount=".")),
    prepaid=f"{_SUMS}/TotalPrepaidAmount",
    rounding=f"{_SUMS}/RoundingAmount",
    payable=f"{_SUMS}/DuePayableAmount",
    lines=(f"{_TRADE}/IncludedSupplyChainTradeLineItem", _LINE),
)


def read(root: Element) -> list[PrintedInvoice]:
    """The one invoice of a CII document."""
    document = _DOCUMENT.find(root)
    seller = _party(document.groups_of("seller"), details.first_iban(document.texts("accounts")))
    buyer, basis, taxes = _party(document.groups_of("buyer")), _basis(document), document.groups_of("taxes")
    currency = document.text("currency").upper() or document.attribute("gross", "currencyID")
    items = _items(document, buyer.name)
    charges = adjustment_lines(
        document, None if basis is None else basis - printed.net_sum(items), buyer.name
    )
    other_taxes = [_other_tax(tax, buyer.name) for tax in taxes if not printed.is_vat(tax)]
    derived = [line for line in (*charges, *other_taxes) if line.amount]
    breakdown = list(map(_subtotal, taxes))
    beside_vat = [Subtotal(VatClass(ZERO, OUTSIDE_SCOPE), line.amount or ZERO, ZERO) for line in other_taxes]
    invoice = Invoice(
        printed.invoice_number(document),
        printed.issue_date(document),
        seller,
        (*(line for line in items if line.amount is not None), *derived),
        currency,
        document.text("type") in CREDIT_NOTE_CODES,
        buyer,
        printed.payment_method(document.text("payment")),
        next(filter(None, (terms.date("due") for terms in document.groups_of("terms"))), None),
        document.date("delivered") or document.date("period_end"),
        totals_by_rate((*breakdown, *beside_vat)),
        document.number("gross"),
        details.en16931_details(document, seller, currency, taxes),
    )
    texts = tuple(line.description for line in items if line.amount is None)
    basis = None if basis is None else basis + printed.net_sum(other_taxes)
    return [PrintedInvoice(invoice, basis, breakdown, texts)]


def _items(document: XmlFields, area: str) -> list[InvoiceLine]:
    hint = document.text("hint")
    counted = (
        line for line in document.groups_of("lines") if line.text("status").upper() not in _NOT_COUNTED
    )
    return [printed.en16931_line(line, area, hint) for line in counted]


def _party(groups: list[XmlFields], iban: str = "") -> Party:
    if not groups:
        return Party()
    ids = {
        registration.attribute("id", "schemeID"): registration.text("id")
        for registration in groups[0].groups_of("registrations")
    }
    vat_id, country = ids.get("VA") or ids.get("VAT", ""), groups[0].optional_text("country")
    return printed.party(groups[0].text("name"), vat_id, ids.get("FC", ""), country, iban)


def _basis(document: XmlFields) -> Decimal | None:
    """The printed net total, or else the sum of lines, charges and discounts."""
    if (basis := document.number("basis")) is not None:
        return basis
    if (line_total := document.number("line_total")) is None:
        return None
    return line_total + (document.number("charges") or ZERO) - (document.number("discounts") or ZERO)


def _other_tax(tax: XmlFields, area: str) -> InvoiceLine:
    """A line for a tax that cannot be deducted, such as insurance tax, and so is part of the cost."""
    text = "Insurance tax" if "INSURANCE" in tax.text("tax_type").upper() else f"Tax {tax.text('tax_type')}"
    outside = LineDetails(OUTSIDE_SCOPE)
    return InvoiceLine(text, tax.number("tax"), area, kind=LineKind.OTHER_TAX, vat_rate=ZERO, details=outside)


def _subtotal(tax: XmlFields) -> Subtotal:
    row = printed.subtotal(tax)
    return row if printed.is_vat(tax) else Subtotal(VatClass(ZERO, EXEMPT), row.basis, ZERO)
