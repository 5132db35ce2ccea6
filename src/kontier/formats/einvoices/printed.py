"""From an invoice as it is printed, in any syntax, to the lines that are booked."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party, TaxTotal
from kontier.domain.money import CENT, cents, infer_vat_rate
from kontier.domain.problems import InputError, Problem
from kontier.formats.einvoices.xml import XmlFields, position
from kontier.i18n.messages import Message

ZERO = Decimal("0.00")

# UNTDID 1001. Self-billing (389), which German also calls "Gutschrift", is an ordinary cost.
CREDIT_NOTE_CODES = frozenset("81 83 261 262 296 308 381 396 420 458 502 503 532".split())  # noqa: SIM905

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


@dataclass(slots=True)
class PrintedInvoice:
    """An invoice with the signs that it prints.

    `basis` is the printed total that its lines should add up to. `texts` are lines without an amount.
    """

    invoice: Invoice
    basis: Decimal | None
    texts: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()


def finalise(printed: PrintedInvoice) -> tuple[Invoice, list[Problem]]:
    """The invoice to book, with signs as they affect the cost, and any warnings about it."""
    invoice, basis = printed.invoice, printed.basis
    if not any(line.kind is LineKind.ITEM for line in invoice.lines):
        invoice = replace(invoice, lines=_lines_from_totals(printed))
    elif any(line.vat_rate is None for line in invoice.lines):
        invoice = replace(invoice, lines=_with_rates(invoice))
    net = net_sum(invoice.lines)
    if invoice.credit_note and (basis or net) >= 0:  # some print their amounts negative already
        invoice, net, basis = negated(invoice), -net, basis and -basis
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


def net_sum(lines: Iterable[InvoiceLine]) -> Decimal:
    """The exact sum of the lines."""
    return sum((line.amount for line in lines if line.amount), ZERO)


def merge_by_rate(totals: Iterable[TaxTotal]) -> tuple[TaxTotal, ...]:
    """The totals merged into one per rate, since an invoice may print one for each reason of exemption."""
    merged: dict[Decimal, TaxTotal] = {}
    for total in totals:
        earlier = merged.get(total.rate)
        merged[total.rate] = (
            TaxTotal(earlier.rate, earlier.basis + total.basis, earlier.tax + total.tax) if earlier else total
        )
    return tuple(merged.values())


def tax_total(fields: XmlFields) -> TaxTotal:
    """The total in the fields `rate`, `basis` and `tax`."""
    return TaxTotal(fields.rate("rate") or ZERO, fields.number("basis") or ZERO, fields.number("tax") or ZERO)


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


def party(name: str, vat_id: str, tax_code: str, account: str = "") -> Party:
    """A party with its identifiers in one spelling. A bank account is kept only if it is an IBAN."""
    vat_id, tax_code, account = (text.replace(" ", "").upper() for text in (vat_id, tax_code, account))
    return Party(name, vat_id, tax_code, account if _IBAN.fullmatch(account) else "")


def payment_method(code: str) -> str:
    """The same word for a way of paying in every syntax. A rare one stays its code."""
    return _PAYMENT_METHODS.get(code.upper(), code)


def item_text(fields: XmlFields) -> str:
    """An item's `name` and `detail`, without saying one twice; else its `note` or `article`."""
    name, detail = fields.text("name"), fields.text("detail")
    if detail not in name:
        return detail if name in detail else f"{name} – {detail}"
    return name or fields.text("note") or fields.text("article")


def item_line(fields: XmlFields, rate: Decimal | None, area: str, account_hint: str) -> InvoiceLine:
    """A printed line. Its own amount already holds its discounts and charges."""
    return InvoiceLine(
        item_text(fields),
        fields.number("amount"),
        area,
        vat_rate=rate,
        article=fields.text("article"),
        quantity=_quantity(fields),
        account_hint=fields.text("hint") or account_hint,
    )


def _quantity(fields: XmlFields) -> Decimal | None:
    """The item's quantity, or None if it is malformed: it is too minor to keep the invoice out."""
    try:
        return fields.number("quantity")
    except InputError:
        return None


def _with_rates(invoice: Invoice) -> tuple[InvoiceLine, ...]:
    """The lines with missing VAT rates filled in: the invoice's only rate, or as the printed bases show."""
    unrated = [line for line in invoice.lines if line.vat_rate is None]
    if len(invoice.taxes) == 1:
        rate = invoice.taxes[0].rate
        return tuple(
            replace(line, vat_rate=rate) if line.vat_rate is None else line for line in invoice.lines
        )
    rated = [line for line in invoice.lines if line.vat_rate is not None]
    gaps = {total.rate: total.basis for total in invoice.taxes}
    for line in rated:
        if line.vat_rate in gaps:
            gaps[line.vat_rate] -= line.amount or ZERO
    if len(unrated) > 1 or unrated[0].kind is LineKind.ITEM or sum(gaps.values()) != unrated[0].amount:
        return invoice.lines
    return (*rated, *(replace(unrated[0], amount=gap, vat_rate=rate) for rate, gap in gaps.items() if gap))


def _lines_from_totals(printed: PrintedInvoice) -> tuple[InvoiceLine, ...]:
    """One line per VAT rate. The basis already holds the document's charges and discounts."""
    invoice = printed.invoice
    shares: list[tuple[Decimal | None, Decimal]] = [(total.rate, total.basis) for total in invoice.taxes]
    if not shares:
        if printed.basis is None:
            raise InputError("einvoice.no_amounts", number=invoice.number)
        net, gross = printed.basis, invoice.gross
        shares = [(None if gross is None else infer_vat_rate(net, gross - net, any_half_percent=True), net)]
    area = invoice.recipient.name if invoice.recipient else ""
    text = "; ".join(filter(None, printed.texts))[:1000] or "Invoice total"
    return tuple(
        InvoiceLine(text, amount, area, kind=LineKind.TOTALS_ONLY, vat_rate=rate) for rate, amount in shares
    )


def negated(invoice: Invoice) -> Invoice:
    """The invoice with every sign reversed."""
    return replace(
        invoice,
        lines=tuple(replace(line, amount=line.amount and -line.amount) for line in invoice.lines),
        taxes=tuple(TaxTotal(total.rate, -total.basis, -total.tax) for total in invoice.taxes),
        gross=invoice.gross and -invoice.gross,
    )
