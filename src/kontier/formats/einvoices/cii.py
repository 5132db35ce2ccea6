"""Cross Industry Invoices: XRechnung, ZUGFeRD 2 and Factur-X, and ZUGFeRD 1 under its older names."""

from decimal import Decimal

from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.formats.einvoices import printed
from kontier.formats.einvoices.adjustments import adjustment_lines
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import Element, FieldPaths, XmlFields

_HEAD = "ExchangedDocument|HeaderExchangedDocument"
_TRADE = "SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction"
_AGREEMENT = f"{_TRADE}/ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement"
_DELIVERY = f"{_TRADE}/ApplicableHeaderTradeDelivery|ApplicableSupplyChainTradeDelivery"
_SETTLEMENT = f"{_TRADE}/ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement"
_OLD_SUMS = "SpecifiedTradeSettlementMonetarySummation"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation|{_OLD_SUMS}"
_LINE_SETTLEMENT = "SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement"
_RATE = "RateApplicablePercent|ApplicablePercent"
_HINT = "ReceivableSpecifiedTradeAccountingAccount|SpecifiedTradeAccountingAccount/ID"

_VAT_TYPES = ("", "VAT", "GST")
_NOT_COUNTED = ("GROUP", "INFORMATION")  # EXTENDED lists sums of sub-lines, and parts of a set, as lines

_PARTY = FieldPaths(name="Name", registrations=("SpecifiedTaxRegistration/ID", FieldPaths(id=".")))
_LINE = FieldPaths(
    status="AssociatedDocumentLineDocument/LineStatusReasonCode",
    note="AssociatedDocumentLineDocument/IncludedNote/Content",
    name="SpecifiedTradeProduct/Name",
    detail="SpecifiedTradeProduct/Description",
    article="SpecifiedTradeProduct/SellerAssignedID",
    quantity="SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity",
    amount=f"{_LINE_SETTLEMENT}/SpecifiedTradeSettlementLineMonetarySummation|{_OLD_SUMS}/LineTotalAmount",
    tax_type=f"{_LINE_SETTLEMENT}/ApplicableTradeTax/TypeCode",
    rate=f"{_LINE_SETTLEMENT}/ApplicableTradeTax/{_RATE}",
    hint=f"{_LINE_SETTLEMENT}/{_HINT}",
)
_ADJUSTMENT = FieldPaths(
    is_charge="ChargeIndicator/Indicator|IndicatorString",
    reason="Reason|Description",
    amount="ActualAmount|AppliedAmount",
    rate=f"CategoryTradeTax|AppliedTradeTax/{_RATE}",
)
_TAX = FieldPaths(tax_type="TypeCode", basis="BasisAmount", tax="CalculatedAmount", rate=_RATE)
_DOCUMENT = FieldPaths(
    number=f"{_HEAD}/ID",
    type=f"{_HEAD}/TypeCode",
    date=f"{_HEAD}/IssueDateTime/DateTimeString",
    seller=(f"{_AGREEMENT}/SellerTradeParty", _PARTY),
    buyer=(f"{_AGREEMENT}/BuyerTradeParty", _PARTY),
    delivered=f"{_DELIVERY}/ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString",
    currency=f"{_SETTLEMENT}/InvoiceCurrencyCode",
    payment=f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/TypeCode",
    account=f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
    due=f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    period_end=f"{_SETTLEMENT}/BillingSpecifiedPeriod/EndDateTime/DateTimeString",
    hint=f"{_SETTLEMENT}/{_HINT}",
    adjustments=(f"{_SETTLEMENT}/SpecifiedTradeAllowanceCharge|SpecifiedLogisticsServiceCharge", _ADJUSTMENT),
    taxes=(f"{_SETTLEMENT}/ApplicableTradeTax", _TAX),
    line_total=f"{_SUMS}/LineTotalAmount",
    charges=f"{_SUMS}/ChargeTotalAmount",
    discounts=f"{_SUMS}/AllowanceTotalAmount",
    basis=f"{_SUMS}/TaxBasisTotalAmount",
    gross=f"{_SUMS}/GrandTotalAmount",
    lines=(f"{_TRADE}/IncludedSupplyChainTradeLineItem", _LINE),
)


def read(root: Element) -> list[PrintedInvoice]:
    """The one invoice of a CII document."""
    document = _DOCUMENT.find(root)
    buyer = _party(document.groups_of("buyer"))
    hint = document.text("hint")
    counted = [
        line for line in document.groups_of("lines") if line.text("status").upper() not in _NOT_COUNTED
    ]
    items = [printed.item_line(line, _vat_rate(line), buyer.name, hint) for line in counted]
    basis = _basis(document)
    charges = adjustment_lines(
        document, None if basis is None else basis - printed.net_sum(items), buyer.name
    )
    other_taxes = [_other_tax(tax, buyer.name) for tax in document.groups_of("taxes") if not _is_vat(tax)]
    derived = [line for line in (*charges, *other_taxes) if line.amount]
    invoice = Invoice(
        printed.invoice_number(document),
        printed.issue_date(document),
        _party(document.groups_of("seller"), document.text("account")),
        (*(line for line in items if line.amount is not None), *derived),
        document.text("currency").upper() or document.attribute("gross", "currencyID"),
        document.text("type") in printed.CREDIT_NOTE_CODES,
        buyer,
        printed.payment_method(document.text("payment")),
        document.date("due"),
        document.date("delivered") or document.date("period_end"),
        printed.merge_by_rate(map(_tax_total, document.groups_of("taxes"))),
        document.number("gross"),
    )
    texts = tuple(line.description for line in items if line.amount is None)
    return [PrintedInvoice(invoice, None if basis is None else basis + printed.net_sum(other_taxes), texts)]


def _party(groups: list[XmlFields], account: str = "") -> Party:
    if not groups:
        return Party()
    ids = {
        registration.attribute("id", "schemeID"): registration.text("id")
        for registration in groups[0].groups_of("registrations")
    }
    return printed.party(
        groups[0].text("name"), ids.get("VA") or ids.get("VAT", ""), ids.get("FC", ""), account
    )


def _basis(document: XmlFields) -> Decimal | None:
    """The printed net total, or else the sum of lines, charges and discounts."""
    if (basis := document.number("basis")) is not None:
        return basis
    if (line_total := document.number("line_total")) is None:
        return None
    return line_total + (document.number("charges") or ZERO) - (document.number("discounts") or ZERO)


def _is_vat(fields: XmlFields) -> bool:
    return fields.text("tax_type").upper() in _VAT_TYPES


def _vat_rate(line: XmlFields) -> Decimal | None:
    return line.rate("rate") if _is_vat(line) else ZERO


def _other_tax(tax: XmlFields, area: str) -> InvoiceLine:
    """A line for a tax that cannot be deducted, such as insurance tax, and so is part of the cost."""
    text = "Insurance tax" if "INSURANCE" in tax.text("tax_type").upper() else f"Tax {tax.text('tax_type')}"
    return InvoiceLine(text, tax.number("tax"), area, kind=LineKind.OTHER_TAX, vat_rate=ZERO)


def _tax_total(tax: XmlFields) -> TaxTotal:
    total = printed.tax_total(tax)
    return total if _is_vat(tax) else TaxTotal(ZERO, total.basis + total.tax, ZERO)
