"""A table of invoice lines: open, or booked as a history."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import repeat

from kontier.domain.invoice_details import NO_DETAILS, DocumentKind, InvoiceDetails, LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind, Party
from kontier.domain.money import infer_vat_rate, net_of_gross
from kontier.domain.problems import Problem
from kontier.formats.tables.document_types import document_type, first_type, split_by_type
from kontier.formats.tables.documents import RowGroup, group_by_document, parties
from kontier.formats.tables.gross_columns import GrossColumns
from kontier.formats.tables.table import Table

Amounts = Sequence[Decimal | None]

_CURRENCIES = {"€": "EUR", "EURO": "EUR", "£": "GBP", "$": "USD"}
_INCLUDES_VAT = LineDetails(includes_vat=True)


def read_invoices(table: Table, amounts: Amounts, booked: bool) -> tuple[Invoice, ...]:
    """The table's invoices, with the accounts of their lines if they are `booked`.

    A history is never posted, so its invoices get neither a kind nor printed totals.
    """
    lines = _build_lines(table, *_net_and_rates(table, amounts), booked)
    if _has_only_gross(table) and not booked:
        lines = list(map(_marked_if_gross, lines, amounts))
    groups = group_by_document(*_document_keys(table))
    if table.has("document_type"):
        cells = table.texts("document_type")
        groups = [part for group in groups for part in split_by_type(group, cells)]
    invoices: Iterable[Invoice]
    if table.has("currency", "due_date", "service_date", "document_type"):
        invoices = _invoices_with_details(table, lines, groups, booked)
    else:
        invoices = (
            Invoice(group.number, group.date, group.supplier, tuple(map(lines.__getitem__, group.rows)))
            for group in groups
        )
    if table.has("gross", "vat") and not booked:
        totals = GrossColumns(amounts if _has_only_gross(table) else _gross_cells(table), _vat_cells(table))
        invoices = map(totals.with_gross, invoices, groups)
    elif _has_only_gross(table) and not table.has("vat"):
        invoices = map(_with_gross, invoices)
    return tuple(invoices)


def _marked_if_gross(line: InvoiceLine, gross: Decimal | None) -> InvoiceLine:
    """A line of which no VAT could be taken out says so, and posting works that out."""
    return replace(line, details=_INCLUDES_VAT) if line.vat_rate is None and line.amount == gross else line


def _with_gross(invoice: Invoice) -> Invoice:
    """The invoice with its lines' sum as gross if they still include VAT."""
    if any(line.vat_rate is not None for line in invoice.lines):
        return invoice
    return replace(invoice, gross=invoice.net)


def _gross_cells(table: Table) -> Amounts:
    return table.amounts("gross", lenient=True)


def _vat_cells(table: Table) -> Amounts:
    return table.amounts("vat", lenient=True)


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
    vats = _vat_cells(table)
    if not _has_only_gross(table):
        return amounts, list(map(_rate, rates, amounts, _gross_cells(table), vats))
    if not table.has("vat_rate", "vat"):
        table.warnings.append(Problem("table.gross_without_rates"))
    nets = list(map(_net_amount, amounts, rates, vats))
    return nets, list(map(_rate, rates, nets, repeat(None), vats))


def _has_only_gross(table: Table) -> bool:
    return table.has("gross") and not table.has("amount", "debit", "credit")


def _rate(
    rate: Decimal | None, net: Decimal | None, gross: Decimal | None, vat: Decimal | None
) -> Decimal | None:
    """A row's VAT rate: as written, or else the usual one that its gross amount or its VAT shows."""
    if rate is None and net and gross:
        rate = infer_vat_rate(abs(net), abs(gross) - abs(net))
    if rate is None and net and vat is not None:
        rate = infer_vat_rate(abs(net), abs(vat))
    return rate


def _currency_code(text: str) -> str:
    """The currency code in a cell, or "": a column "Valuta" may just as well hold value dates."""
    return text if len(text) == 3 and text.isalpha() else _CURRENCIES.get(text, "")


def _net_amount(gross: Decimal | None, rate: Decimal | None, vat: Decimal | None) -> Decimal | None:
    if gross and vat and abs(vat) < abs(gross):
        return gross - vat.copy_sign(gross)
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


def _invoices_with_details(
    table: Table, lines: Sequence[InvoiceLine], groups: Sequence[RowGroup], booked: bool
) -> Iterator[Invoice]:
    """The invoices with their currencies, types and further dates. A credit note's lines become negative."""
    currencies, types = table.texts("currency"), table.texts("document_type")
    due, service = (table.dates(field, lenient=True) for field in ("due_date", "service_date"))
    for number, date, supplier, rows in groups:
        first, own = rows[0], tuple(map(lines.__getitem__, rows))
        kind, credit_note, code = document_type(types[first] or first_type(rows, types))
        if credit_note and sum(line.amount or 0 for line in own) > 0:
            own = tuple(replace(line, amount=line.amount and -line.amount) for line in own)
        yield Invoice(
            number,
            date,
            supplier,
            own,
            _currency_code(currencies[first].upper()),
            credit_note,
            due_date=due[first],
            service_date=service[first],
            details=NO_DETAILS if booked or kind is DocumentKind.INVOICE else InvoiceDetails(kind, code),
        )
