"""UBL invoices and credit notes, as XRechnung and Peppol use them."""

from kontier.domain.invoices import Invoice, Party
from kontier.domain.problems import Problem
from kontier.formats.einvoices import details, printed
from kontier.formats.einvoices.adjustments import adjustment_lines
from kontier.formats.einvoices.breakdown import totals_by_rate
from kontier.formats.einvoices.document_types import CREDIT_NOTE_CODES
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import TEXT, Element, FieldPaths, XmlFields, local_name

_PARTY = FieldPaths(
    legal_name="PartyLegalEntity/RegistrationName",
    trading_name="PartyName/Name",
    country="PostalAddress/Country/IdentificationCode",
    registrations=("PartyTaxScheme", FieldPaths(id="CompanyID", scheme="TaxScheme/ID")),
)
_LINE = FieldPaths(  # a SubInvoiceLine is already part of its parent's amount
    name="Item/Name",
    detail="Item/Description",
    notes=("Note", TEXT),
    article="Item/SellersItemIdentification/ID",
    quantity="InvoicedQuantity|CreditedQuantity",
    amount="LineExtensionAmount",
    rate="Item/ClassifiedTaxCategory/Percent",
    category="Item/ClassifiedTaxCategory/ID",
    price="Price/PriceAmount",
    base_quantity="Price/BaseQuantity",
    period_start="InvoicePeriod/StartDate",
    period_end="InvoicePeriod/EndDate",
    hint="AccountingCost",
)
_ADJUSTMENT = FieldPaths(
    is_charge="ChargeIndicator",
    reason="AllowanceChargeReason",
    amount="Amount",
    rate="TaxCategory/Percent",
    category="TaxCategory/ID",
)
_TAX = FieldPaths(
    basis="TaxableAmount",
    tax="TaxAmount",
    rate="TaxCategory/Percent",
    category="TaxCategory/ID",
    reason="TaxCategory/TaxExemptionReason",
    reason_code="TaxCategory/TaxExemptionReasonCode",
)
_TERMS = FieldPaths(
    texts=("Note", TEXT), percent="SettlementDiscountPercent", days="SettlementPeriod/DurationMeasure"
)
_DOCUMENT = FieldPaths(
    number="ID",
    date="IssueDate",
    type="InvoiceTypeCode|CreditNoteTypeCode",
    currency="DocumentCurrencyCode",
    hint="AccountingCost",
    due="DueDate",
    credit_due="PaymentMeans/PaymentDueDate",
    delivered="Delivery/ActualDeliveryDate",
    period_start="InvoicePeriod/StartDate",
    period_end="InvoicePeriod/EndDate",
    notes=("Note", TEXT),
    references=("BillingReference/InvoiceDocumentReference", FieldPaths(number="ID", date="IssueDate")),
    seller=("AccountingSupplierParty/Party", _PARTY),
    buyer=("AccountingCustomerParty/Party", _PARTY),
    payment="PaymentMeans/PaymentMeansCode",
    accounts=("PaymentMeans/PayeeFinancialAccount/ID", TEXT),
    terms=("PaymentTerms", _TERMS),
    third_parties=("PrepaidPayment", FieldPaths(amount="PaidAmount")),
    adjustments=("AllowanceCharge", _ADJUSTMENT),
    vat_totals=("TaxTotal", FieldPaths(amount="TaxAmount", taxes=("TaxSubtotal", _TAX))),
    withheld=("WithholdingTaxTotal", FieldPaths(amount="TaxAmount")),
    tax_currency="TaxCurrencyCode",
    rate="TaxExchangeRate/CalculationRate",
    rate_source="TaxExchangeRate/SourceCurrencyCode",
    rate_target="TaxExchangeRate/TargetCurrencyCode",
    rate_operator="TaxExchangeRate/MathematicOperatorCode",
    charges="LegalMonetaryTotal/ChargeTotalAmount",
    discounts="LegalMonetaryTotal/AllowanceTotalAmount",
    basis="LegalMonetaryTotal/TaxExclusiveAmount",
    gross="LegalMonetaryTotal/TaxInclusiveAmount",
    prepaid="LegalMonetaryTotal/PrepaidAmount",
    rounding="LegalMonetaryTotal/PayableRoundingAmount",
    payable="LegalMonetaryTotal/PayableAmount",
    lines=("InvoiceLine|CreditNoteLine", _LINE),
)


def read(root: Element) -> list[PrintedInvoice]:
    """The one invoice of a UBL document."""
    document = _DOCUMENT.find(root)
    seller = _party(document.groups_of("seller"), details.first_iban(document.texts("accounts")))
    buyer, hint, basis = _party(document.groups_of("buyer")), document.text("hint"), document.number("basis")
    currency = document.text("currency").upper() or document.attribute("payable", "currencyID")
    items = [printed.en16931_line(line, buyer.name, hint) for line in document.groups_of("lines")]
    derived = adjustment_lines(
        document, None if basis is None else basis - printed.net_sum(items), buyer.name
    )
    taxes = _taxes(document, currency)
    breakdown = list(map(printed.subtotal, taxes))
    invoice = Invoice(
        printed.invoice_number(document),
        printed.issue_date(document),
        seller,
        (*(line for line in items if line.amount is not None), *derived),
        currency,
        local_name(root) == "CreditNote" or document.text("type") in CREDIT_NOTE_CODES,
        buyer,
        printed.payment_method(document.text("payment")),
        document.date("due") or document.date("credit_due"),
        document.date("delivered") or document.date("period_end"),
        totals_by_rate(breakdown),
        document.number("gross"),
        details.en16931_details(document, seller, currency, taxes),
    )
    texts = tuple(line.description for line in items if line.amount is None)
    return [PrintedInvoice(invoice, basis, breakdown, texts, _third_party_warnings(document))]


def _party(groups: list[XmlFields], iban: str = "") -> Party:
    if not groups:
        return Party()
    ids = {
        registration.text("scheme").upper() == "VAT": registration.text("id")
        for registration in groups[0].groups_of("registrations")
    }
    name = groups[0].text("legal_name") or groups[0].text("trading_name")
    return printed.party(
        name, ids.get(True, ""), ids.get(False, ""), groups[0].optional_text("country"), iban
    )


def _taxes(document: XmlFields, currency: str) -> list[XmlFields]:
    """The VAT totals in the invoice's currency. They may be repeated in that of the seller's tax return."""
    subtotals = (
        subtotal for total in document.groups_of("vat_totals") for subtotal in total.groups_of("taxes")
    )
    return [subtotal for subtotal in subtotals if subtotal.attribute("tax", "currencyID") in (currency, "")]


def _third_party_warnings(document: XmlFields) -> tuple[Problem, ...]:
    """A warning of third parties' claims, which XRechnung lists as prepayments on top of the gross."""
    claims = details.amount_sum(document.groups_of("third_parties"))
    if claims <= 0 or (document.optional_number("payable") or ZERO) <= (document.number("gross") or ZERO):
        return ()
    return (Problem("einvoice.third_party_claims", amount=claims),)
