"""From an invoice as it is printed, in any syntax, to the lines that are booked."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.invoice_details import LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.money import CENT, cents, infer_vat_rate, is_amount
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError, Problem
from kontier.formats.einvoices.breakdown import EXEMPT, Subtotal, VatClass, bases_by_class, classified
from kontier.formats.einvoices.xml import XmlFields, position
from kontier.i18n.messages import Message

ZERO = Decimal("0.00")

_PAYMENT_CODES = {  # UNTDID 4461, and FatturaPA's ModalitaPagamento
    "cash": "10 MP01 MP04",
    "cheque": "20 21 22 23 25 26 MP02 MP03",
    "transfer": "30 31 42 58 MP05",
    "card": "48 54 55 MP08",
    "direct debit": "49 59 MP09 MP10 MP11 MP16 MP17 MP19 MP20 MP21",
    "": "1 ZZZ",
}
_PAYMENT_METHODS = {code: method for method, codes in _PAYMENT_CODES.items() for code in codes.split()}
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")
_COUNTRY = re.compile(r"[A-Z]{2}")
_COUNTRY_ALIASES = {"EL": "GR", "UK": "GB", "XI": "GB"}
_VAT_TYPES = ("", "VAT", "GST")
_LONGEST_CATEGORY = 8
_PRICE_DECIMALS = Decimal("1e-8")


@dataclass(slots=True)
class PrintedInvoice:
    """An invoice with the signs that it prints.

    `basis` is the printed total that its lines should add up to. `texts` are lines without an amount.
    """

    invoice: Invoice
    basis: Decimal | None
    breakdown: Sequence[Subtotal]
    texts: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()


def finalise(printed: PrintedInvoice) -> tuple[Invoice, list[Problem]]:
    """The invoice to book, with signs as they affect the cost, and any warnings about it."""
    invoice, basis = completed(printed), printed.basis
    net = net_sum(invoice.lines)
    if invoice.credit_note and (basis or net) >= 0:
        invoice, net, basis = negated(invoice), -net, basis and -basis
    elif invoice.credit_note:
        invoice = replace(invoice, details=replace(invoice.details, printed_negative=True))
    warnings = list(printed.warnings)
    if basis is not None and abs(basis - net) >= CENT:
        warnings.append(
            Problem(
                "einvoice.lines_differ_from_total",
                lines=cents(net),
                total=cents(basis),
                difference=cents(basis - net),
            )
        )
    return invoice, [
        warning.at(location=Message("einvoice.invoice", number=invoice.number)) for warning in warnings
    ]


def completed(printed: PrintedInvoice) -> Invoice:
    """The invoice with its printed signs, and with the lines, rates and categories that its totals imply."""
    invoice = printed.invoice
    if not any(line.kind is LineKind.ITEM for line in invoice.lines):
        return replace(invoice, lines=_lines_from_totals(printed))
    lines = classified(invoice.lines, printed.breakdown)
    return invoice if lines == invoice.lines else replace(invoice, lines=lines)


def net_sum(lines: Iterable[InvoiceLine]) -> Decimal:
    """The exact sum of the lines."""
    return sum((line.amount for line in lines if line.amount), ZERO)


def subtotal(fields: XmlFields) -> Subtotal:
    """The row of the breakdown in the fields `rate`, `category`, `basis` and `tax`."""
    vat_class = VatClass(fields.rate("rate") or ZERO, category(fields))
    return Subtotal(vat_class, fields.number("basis") or ZERO, fields.number("tax") or ZERO)


def category(fields: XmlFields) -> str:
    """The field `category`: a VAT category or a Natura."""
    return fields.optional_text("category")[:_LONGEST_CATEGORY].upper()


def is_vat(fields: XmlFields) -> bool:
    """Whether the field `tax_type` is VAT. ZUGFeRD prints insurance tax in the same elements."""
    return fields.optional_text("tax_type").upper() in _VAT_TYPES


def vat_of(fields: XmlFields) -> tuple[Decimal | None, str]:
    """The VAT rate and category of a line or an adjustment. What bears another tax is exempt from VAT."""
    return (fields.rate("rate"), category(fields)) if is_vat(fields) else (ZERO, EXEMPT)


def period(fields: XmlFields) -> ServicePeriod | None:
    """The days from `period_start` to `period_end`, if both are printed and in order."""
    start = fields.date("period_start")
    end = start and fields.date("period_end")
    return ServicePeriod(start, end) if start and end and start <= end else None


def invoice_number(fields: XmlFields) -> str:
    """The field `number`, which every invoice has."""
    if number := fields.text("number"):
        return number
    raise InputError("einvoice.no_number", location=position(fields.element))


def issue_date(fields: XmlFields) -> datetime.date:
    """The field `date`, which every invoice has."""
    if date := fields.date("date"):
        return date
    if text := fields.text("date"):
        raise fields.error_at(
            "date", Problem("einvoice.not_a_date", element=fields.tag("date"), text=text[:40])
        )
    raise InputError("einvoice.no_date", location=position(fields.element))


def party(name: str, vat_id: str, tax_code: str, country: str, bank_account: str = "") -> Party:
    """A party with its identifiers in one spelling."""
    vat_id, tax_code = vat_id.replace(" ", "").upper(), tax_code.replace(" ", "").upper()
    country = _COUNTRY_ALIASES.get(country.upper(), country.upper())
    return Party(name, vat_id, tax_code, bank_account, country=country if _COUNTRY.fullmatch(country) else "")


def iban(account: str) -> str:
    """A bank account without its spaces, or "" if it is no IBAN."""
    account = account.replace(" ", "").upper()
    return account if _IBAN.fullmatch(account) else ""


def payment_method(code: str) -> str:
    """The same word for a way of paying in every syntax. A rare one stays its code."""
    return _PAYMENT_METHODS.get(code.upper(), code)


def item_text(fields: XmlFields) -> str:
    """An item's `name` and `detail`, without saying one twice; else its first note or its `article`."""
    name, detail = fields.text("name"), fields.text("detail")
    if detail not in name:
        return detail if name in detail else f"{name} – {detail}"
    return name or next(iter(fields.texts("notes")), "") or fields.text("article")


def item_line(
    fields: XmlFields, area: str, account_hint: str, unit_price: Decimal | None, note: str
) -> InvoiceLine:
    """A printed line. Its own amount already holds its discounts and charges."""
    rate, vat_category = vat_of(fields)
    return InvoiceLine(
        item_text(fields),
        fields.number("amount"),
        area,
        vat_rate=rate,
        article=fields.text("article"),
        quantity=fields.optional_number("quantity"),
        account_hint=fields.text("hint") or account_hint,
        details=LineDetails(vat_category, unit_price, period(fields), note),
    )


def en16931_line(fields: XmlFields, area: str, account_hint: str) -> InvoiceLine:
    """A line of UBL or CII. Its `price` may be for a `base_quantity` of several units."""
    price = per_unit(fields.optional_number("price"), fields.optional_number("base_quantity"))
    return item_line(fields, area, account_hint, price, " ".join(fields.texts("notes")))


def per_unit(amount: Decimal | None, quantity: Decimal | None) -> Decimal | None:
    """The amount for one of so many units, to eight decimals at most."""
    if not amount or not quantity or quantity == 1:
        return amount
    if not is_amount(price := amount / quantity):
        return None
    return cents(price) if cents(price) == price else price.quantize(_PRICE_DECIMALS).normalize()


def _lines_from_totals(printed: PrintedInvoice) -> tuple[InvoiceLine, ...]:
    """One line per VAT rate and category. The basis already holds the document's charges and discounts."""
    invoice = printed.invoice
    area = invoice.recipient.name if invoice.recipient else ""
    text = "; ".join(filter(None, printed.texts))[:1000] or "Invoice total"
    line = InvoiceLine(text, printed.basis, area, kind=LineKind.TOTALS_ONLY)
    if not printed.breakdown:
        if printed.basis is None:
            raise InputError("einvoice.no_amounts", number=invoice.number)
        net, gross = printed.basis, invoice.gross
        rate = None if gross is None else infer_vat_rate(net, gross - net, any_half_percent=True)
        return (replace(line, vat_rate=rate),)
    other_taxes = [other for other in invoice.lines if other.kind is LineKind.OTHER_TAX]
    return (
        *(
            replace(line, amount=basis, vat_rate=rate, details=LineDetails(vat_category))
            for (rate, vat_category), basis in bases_by_class(printed.breakdown).items()
        ),
        *other_taxes,
    )


def negated(invoice: Invoice) -> Invoice:
    """The invoice with the sign of every amount reversed. Quantities and unit prices stay as printed."""
    details = invoice.details
    return replace(
        invoice,
        lines=tuple(replace(line, amount=line.amount and -line.amount) for line in invoice.lines),
        taxes=tuple(TaxTotal(total.rate, -total.basis, -total.tax) for total in invoice.taxes),
        gross=invoice.gross and -invoice.gross,
        details=replace(
            details,
            prepaid=-details.prepaid,
            rounding=-details.rounding,
            withholding=-details.withholding,
            contribution=-details.contribution,
            unsplit_vat=tuple(replace(vat, amount=-vat.amount) for vat in details.unsplit_vat),
            payable=details.payable and -details.payable,
            tax_currency_vat=details.tax_currency_vat and -details.tax_currency_vat,
            cash_discounts=tuple(
                replace(discount, basis=discount.basis and -discount.basis)
                for discount in details.cash_discounts
            ),
        ),
    )
