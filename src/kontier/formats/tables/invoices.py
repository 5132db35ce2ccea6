"""A table of invoice lines: open, or booked as a history."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import repeat

from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party
from kontier.domain.money import infer_vat_rate, net_of_gross
from kontier.domain.problems import Problem
from kontier.formats.tables.documents import RowGroup, group_by_document, parties
from kontier.formats.tables.headings import normalise
from kontier.formats.tables.table import Table

Amounts = Sequence[Decimal | None]

_CREDIT_NOTES = {
    normalise(name)
    for name in (
        *("credit note", "credit memo", "381", "Gutschrift", "Rechnungskorrektur", "nota di credito"),
        *("nota credito", "NC", "TD04", "TD08", "abono", "nota de crédito", "avoir"),
    )
}
_CURRENCIES = {"€": "EUR", "EURO": "EUR", "£": "GBP", "$": "USD"}


def read_invoices(table: Table, amounts: Amounts, booked: bool) -> tuple[Invoice, ...]:
    """The table's invoices, with the accounts of their lines if they are `booked`."""
    invoices = _build_invoices(table, amounts, booked)
    return tuple(map(_with_gross, invoices)) if _has_only_gross(table) else invoices


def _with_gross(invoice: Invoice) -> Invoice:
    """The invoice with its lines' sum as gross if they still include VAT, so that no export adds it again."""
    if any(line.vat_rate is not None for line in invoice.lines):
        return invoice
    return replace(invoice, gross=sum((line.amount or Decimal(0) for line in invoice.lines), Decimal(0)))


def _build_invoices(table: Table, amounts: Amounts, booked: bool) -> tuple[Invoice, ...]:
    lines = _build_lines(table, *_net_and_rates(table, amounts), booked)
    groups = group_by_document(*_document_keys(table))
    if not table.has("currency", "due_date", "service_date", "document_type"):
        return tuple(
            Invoice(group.number, group.date, group.supplier, tuple(map(lines.__getitem__, group.rows)))
            for group in groups
        )
    details = list(
        zip(
            table.texts("currency"),
            table.texts("document_type"),
            table.dates("due_date", lenient=True),
            table.dates("service_date", lenient=True),
            strict=True,
        )
    )
    return tuple(
        _invoice_with_details(group, [lines[row] for row in group.rows], *details[group.rows[0]])
        for group in groups
    )


def _build_lines(table: Table, amounts: Amounts, rates: Amounts, booked: bool) -> list[InvoiceLine]:
    return list(
        map(
            InvoiceLine,
            table.texts("description"),
            amounts,
            table.texts("booking_area"),
            table.texts("account") if booked else repeat(""),
            table.texts("tax_key"),
            table.texts("cost_centre"),
            repeat(LineKind.ITEM),
            rates,
            table.texts("article"),
            table.amounts("quantity", lenient=True),
            repeat(""),
            table.row_numbers,
        )
    )


def _net_and_rates(table: Table, amounts: Amounts) -> tuple[Amounts, Amounts]:
    """Net amounts and VAT rates, from whichever of net, gross, VAT and rate the table has."""
    rates = table.amounts("vat_rate", lenient=True)
    if table.has("vat_rate") and all(rate < 1 for rate in rates if rate):  # a spreadsheet keeps 19 % as 0.19
        rates = [rate and Decimal(f"{(rate * 100).normalize():f}") for rate in rates]
    if not table.has("gross", "vat"):
        return amounts, rates
    if _has_only_gross(table):
        if not table.has("vat_rate"):
            table.warnings.append(Problem("table.gross_without_rates"))
        return list(map(_net_amount, amounts, rates)), rates
    vats = map(_vat_amount, amounts, table.amounts("gross", lenient=True), table.amounts("vat", lenient=True))
    return amounts, [
        infer_vat_rate(abs(net), vat) if rate is None and net and vat is not None else rate
        for rate, net, vat in zip(rates, amounts, vats, strict=True)
    ]


def _has_only_gross(table: Table) -> bool:
    return table.has("gross") and not table.has("amount", "debit", "credit")


def _vat_amount(net: Decimal | None, gross: Decimal | None, vat: Decimal | None) -> Decimal | None:
    """A row's VAT without its sign: from the gross amount if there is one, else as written."""
    return abs(gross) - abs(net) if gross and net else vat and abs(vat)


def _currency_code(text: str) -> str:
    """The currency code in a cell, or "": a column "Valuta" may just as well hold value dates."""
    return text if len(text) == 3 and text.isalpha() else _CURRENCIES.get(text, "")


def _net_amount(gross: Decimal | None, rate: Decimal | None) -> Decimal | None:
    if not gross or not rate or rate < 0:
        return gross
    return net_of_gross(gross, rate)


def _document_keys(table: Table) -> tuple[list[str], list[datetime.date | None], list[Party]]:
    """Each row's number, date and supplier, filled down where only an invoice's first row has them."""
    numbers, dates, suppliers = list(table.texts("invoice_id")), table.dates("date"), parties(table)
    if table.has("invoice_id") and table.has("supplier") and not all(numbers):
        for row in range(1, len(numbers)):
            if numbers[row - 1] and not (numbers[row] or dates[row] or suppliers[row].name):
                numbers[row], dates[row], suppliers[row] = (
                    numbers[row - 1],
                    dates[row - 1],
                    suppliers[row - 1],
                )
    return numbers, dates, suppliers


def _invoice_with_details(
    document: RowGroup,
    lines: list[InvoiceLine],
    currency: str,
    document_type: str,
    due: datetime.date | None,
    service: datetime.date | None,
) -> Invoice:
    """An invoice with its currency, type and further dates. A credit note's lines become negative."""
    credit_note = normalise(document_type) in _CREDIT_NOTES
    if credit_note and sum(line.amount or 0 for line in lines) > 0:
        lines = [replace(line, amount=line.amount and -line.amount) for line in lines]
    return Invoice(
        document.number,
        document.date,
        document.supplier,
        tuple(lines),
        _currency_code(currency.upper()),
        credit_note,
        due_date=due,
        service_date=service,
    )
