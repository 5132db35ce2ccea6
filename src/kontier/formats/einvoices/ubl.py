"""UBL invoices and credit notes, as XRechnung and Peppol use them."""

from kontier.domain.invoices import Invoice, Party, TaxTotal
from kontier.domain.problems import Problem
from kontier.formats.einvoices import printed
from kontier.formats.einvoices.adjustments import adjustment_lines
from kontier.formats.einvoices.printed import ZERO, PrintedInvoice
from kontier.formats.einvoices.xml import Element, FieldPaths, XmlFields, local_name

_PARTY = FieldPaths(
    legal_name="PartyLegalEntity/RegistrationName",
    trading_name="PartyName/Name",
    registrations=("PartyTaxScheme", FieldPaths(id="CompanyID", scheme="TaxScheme/ID")),
)
_LINE = FieldPaths(  # a SubInvoiceLine is already part of its parent's amount
    name="Item/Name",
    detail="Item/Description",
    note="Note",
    article="Item/SellersItemIdentification/ID",
    quantity="InvoicedQuantity|CreditedQuantity",
    amount="LineExtensionAmount",
    rate="Item/ClassifiedTaxCategory/Percent",
    hint="AccountingCost",
)
_ADJUSTMENT = FieldPaths(
    is_charge="ChargeIndicator", reason="AllowanceChargeReason", amount="Amount", rate="TaxCategory/Percent"
)
_TAX = FieldPaths(basis="TaxableAmount", tax="TaxAmount", rate="TaxCategory/Percent")
_DOCUMENT = FieldPaths(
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
    third_parties=("PrepaidPayment", FieldPaths(amount="PaidAmount")),
    adjustments=("AllowanceCharge", _ADJUSTMENT),
    taxes=("TaxTotal/TaxSubtotal", _TAX),
    charges="LegalMonetaryTotal/ChargeTotalAmount",
    discounts="LegalMonetaryTotal/AllowanceTotalAmount",
    basis="LegalMonetaryTotal/TaxExclusiveAmount",
    gross="LegalMonetaryTotal/TaxInclusiveAmount",
    payable="LegalMonetaryTotal/PayableAmount",
    lines=("InvoiceLine|CreditNoteLine", _LINE),
)


def read(root: Element) -> list[PrintedInvoice]:
    """The one invoice of a UBL document."""
    document = _DOCUMENT.find(root)
    buyer = _party(document.groups_of("buyer"))
    hint = document.text("hint")
    currency = document.text("currency").upper() or document.attribute("payable", "currencyID")
    items = [
        printed.item_line(line, line.rate("rate"), buyer.name, hint) for line in document.groups_of("lines")
    ]
    basis = document.number("basis")
    derived = adjustment_lines(
        document, None if basis is None else basis - printed.net_sum(items), buyer.name
    )
    invoice = Invoice(
        printed.invoice_number(document),
        printed.issue_date(document),
        _party(document.groups_of("seller"), document.text("account")),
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
        _taxes(document.groups_of("taxes"), currency),
        document.number("gross"),
    )
    texts = tuple(line.description for line in items if line.amount is None)
    return [PrintedInvoice(invoice, basis, texts, _third_party_warnings(document))]


def _party(groups: list[XmlFields], account: str = "") -> Party:
    if not groups:
        return Party()
    ids = {
        registration.text("scheme").upper() == "VAT": registration.text("id")
        for registration in groups[0].groups_of("registrations")
    }
    name = groups[0].text("legal_name") or groups[0].text("trading_name")
    return printed.party(name, ids.get(True, ""), ids.get(False, ""), account)


def _taxes(subtotals: list[XmlFields], currency: str) -> tuple[TaxTotal, ...]:
    """The VAT totals in the invoice's currency. They may be repeated in that of the seller's tax return."""
    in_currency = [
        subtotal for subtotal in subtotals if subtotal.attribute("tax", "currencyID") in (currency, "")
    ]
    return printed.merge_by_rate(map(printed.tax_total, in_currency))


def _third_party_warnings(document: XmlFields) -> tuple[Problem, ...]:
    """A warning of third parties' claims, which XRechnung lists as prepayments on top of the gross."""
    claims = sum((claim.number("amount") or ZERO for claim in document.groups_of("third_parties")), ZERO)
    if claims <= 0 or (document.number("payable") or ZERO) <= (document.number("gross") or ZERO):
        return ()
    return (Problem("einvoice.third_party_claims", amount=claims),)
