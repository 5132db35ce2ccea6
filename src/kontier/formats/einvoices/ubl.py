"""UBL invoices and credit notes, as XRechnung and Peppol use them."""

from kontier.domain.invoices import Invoice, Party, TaxTotal
from kontier.domain.problems import Problem
from kontier.formats.einvoices import printed
from kontier.formats.einvoices.adjustments import adjustments
from kontier.formats.einvoices.printed import ZERO, Printed
from kontier.formats.einvoices.xml import Element, Fields, Shape, local_name

_PARTY = Shape(
    legal_name="PartyLegalEntity/RegistrationName",
    trading_name="PartyName/Name",
    registrations=("PartyTaxScheme", Shape(id="CompanyID", scheme="TaxScheme/ID")),
)
_LINE = Shape(  # a SubInvoiceLine is already part of its parent's amount
    name="Item/Name",
    detail="Item/Description",
    note="Note",
    article="Item/SellersItemIdentification/ID",
    quantity="InvoicedQuantity|CreditedQuantity",
    amount="LineExtensionAmount",
    rate="Item/ClassifiedTaxCategory/Percent",
    hint="AccountingCost",
)
_ADJUSTMENT = Shape(
    is_charge="ChargeIndicator", reason="AllowanceChargeReason", amount="Amount", rate="TaxCategory/Percent"
)
_TAX = Shape(basis="TaxableAmount", tax="TaxAmount", rate="TaxCategory/Percent")
_DOCUMENT = Shape(
    number="ID",
    date="IssueDate",
    type="InvoiceTypeCode|CreditNoteTypeCode",
    currency="DocumentCurrencyCode",
    hint="AccountingCost",
    due="DueDate",
    credit_due="PaymentMeans/PaymentDueDate",
    delivered="Delivery/ActualDeliveryDate",
    period_end="InvoicePeriod/EndDate",
    seller=("AccountingSupplierParty/Party", _PARTY),
    buyer=("AccountingCustomerParty/Party", _PARTY),
    payment="PaymentMeans/PaymentMeansCode",
    account="PaymentMeans/PayeeFinancialAccount/ID",
    third_parties=("PrepaidPayment", Shape(amount="PaidAmount")),
    adjustments=("AllowanceCharge", _ADJUSTMENT),
    taxes=("TaxTotal/TaxSubtotal", _TAX),
    charges="LegalMonetaryTotal/ChargeTotalAmount",
    discounts="LegalMonetaryTotal/AllowanceTotalAmount",
    basis="LegalMonetaryTotal/TaxExclusiveAmount",
    gross="LegalMonetaryTotal/TaxInclusiveAmount",
    payable="LegalMonetaryTotal/PayableAmount",
    lines=("InvoiceLine|CreditNoteLine", _LINE),
)


def read(root: Element) -> list[Printed]:
    """The one invoice of a UBL document."""
    document = _DOCUMENT.find(root)
    buyer = _party(document.each("buyer"))
    hint = document.text("hint")
    currency = document.text("currency").upper() or document.attribute("payable", "currencyID")
    items = [printed.item(line, line.rate("rate"), buyer.name, hint) for line in document.each("lines")]
    basis = document.number("basis")
    derived = adjustments(document, None if basis is None else basis - printed.net_sum(items), buyer.name)
    invoice = Invoice(
        printed.invoice_number(document),
        printed.issue_date(document),
        _party(document.each("seller"), document.text("account")),
        (
            *(line for line in items if line.amount is not None),
            *derived,
        ),
        currency,
        local_name(root) == "CreditNote" or document.text("type") in printed.CREDIT_NOTE_CODES,
        buyer,
        printed.payment_method(document.text("payment")),
        document.date("due") or document.date("credit_due"),
        document.date("delivered") or document.date("period_end"),
        _taxes(document.each("taxes"), currency),
        document.number("gross"),
    )
    texts = tuple(line.description for line in items if line.amount is None)
    return [Printed(invoice, basis, texts, _third_party_remarks(document))]


def _party(found: list[Fields], account: str = "") -> Party:
    if not found:
        return Party()
    ids = {each.text("scheme").upper() == "VAT": each.text("id") for each in found[0].each("registrations")}
    name = found[0].text("legal_name") or found[0].text("trading_name")
    return printed.party(name, ids.get(True, ""), ids.get(False, ""), account)


def _taxes(subtotals: list[Fields], currency: str) -> tuple[TaxTotal, ...]:
    """The VAT may be printed a second time, in the currency of the seller's tax return."""
    own = [each for each in subtotals if each.attribute("tax", "currencyID") in (currency, "")]
    return printed.by_rate(map(printed.tax_total, own))


def _third_party_remarks(document: Fields) -> tuple[Problem, ...]:
    """XRechnung collects third parties' claims on top of the gross, in the element for prepayments."""
    claims = sum((each.number("amount") or ZERO for each in document.each("third_parties")), ZERO)
    if claims <= 0 or (document.number("payable") or ZERO) <= (document.number("gross") or ZERO):
        return ()
    return (Problem("einvoice.third_party_claims", amount=claims),)
