"""A batch as two tables: the postings line by line, and the balanced entries."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from kontier.books.exporting.ready import Ready
from kontier.domain.charts import Chart
from kontier.domain.coding import DIMENSIONS, FURTHER_DIMENSIONS, dimensions_of
from kontier.domain.entries import EntryRow, Release, RowRole, TaxedAmount
from kontier.domain.invoices import Invoice
from kontier.domain.tax import TaxTreatment
from kontier.formats.tables.writing import Cell, Sheet

_TREATMENT_WIDTHS = {"treatment": 16, "treatment_case": 20, "treatment_rate": 15}
_POSTING_WIDTHS = {
    "invoice_id": 18,
    "date": 12,
    "booking_area": 18,
    "supplier": 32,
    "description": 48,
    "amount": 14,
    "account": 12,
    "account_name": 28,
    "vat_rate": 10,
    "vat": 12,
    "gross": 14,
    "currency": 10,
    "tax_key": 10,
    "cost_centre": 13,
    "creditor": 11,
    "vat_id": 17,
    "due_date": 12,
    "service_date": 14,
    "original": 40,
    **_TREATMENT_WIDTHS,
    **dict.fromkeys(FURTHER_DIMENSIONS, 20),
    "booking_text": 32,
    "paid_from": 12,
    "ledger_currency": 16,
    "exchange_rate": 15,
    "ledger_amount": 16,
    "ledger_vat": 13,
    "ledger_gross": 15,
    "deductible_vat": 16,
    "withholding": 13,
    "received": 12,
}
_ENTRY_WIDTHS = {
    "entry": 8,
    "invoice_id": 18,
    "date": 12,
    "received": 12,
    "supplier": 32,
    "role": 13,
    "account": 12,
    "account_name": 28,
    "debit": 14,
    "credit": 14,
    "currency": 10,
    "text": 48,
    **_TREATMENT_WIDTHS,
    **dict.fromkeys(DIMENSIONS, 20),
}


def postings_sheet(
    batch: Iterable[Ready], chart: Chart, account_names: Mapping[str, str], originals: Mapping[int, str]
) -> Sheet:
    """One row per item: a line, a part of one, or an amount of another invoice that is taken back."""
    rows = [
        row
        for ready in batch
        for row in _posting_rows(ready, chart, account_names, originals.get(ready.stored.id, ""))
    ]
    return Sheet(_POSTING_WIDTHS, rows, "Postings")


def entries_sheet(batch: Iterable[Ready], account_names: Mapping[str, str]) -> Sheet:
    """One row per debit and credit. The rows with one number in `entry` balance; a release has its own."""
    rows: list[tuple[Cell, ...]] = []
    number = 0
    for ready in batch:
        invoice, entry = ready.stored.invoice, ready.entry
        releases = [(release.date, None, _release_rows(release)) for release in entry.releases]
        for day, received, entry_rows in [(invoice.date, invoice.details.received, entry.rows), *releases]:
            number += bool(entry_rows)
            document = str(number), invoice.number, day, received, invoice.supplier.name
            rows += [(*document, *_entry_cells(row, entry.currency, account_names)) for row in entry_rows]
    return Sheet(_ENTRY_WIDTHS, rows, "Entries")


def _posting_rows(
    ready: Ready, chart: Chart, account_names: Mapping[str, str], original: str
) -> Iterator[tuple[Cell, ...]]:
    invoice, supplier, entry = ready.stored.invoice, ready.stored.invoice.supplier, ready.entry
    areas = {stored_line.line.id: stored_line.line.area for stored_line in ready.stored.lines}
    withheld = -sum((row.amount for row in entry.rows if row.role is RowRole.WITHHOLDING), Decimal(0))
    for index, item in enumerate(entry.items):
        allocation, treatment = item.allocation, item.allocation.treatment
        cost_centre, *further_dimensions = dimensions_of(allocation).values()
        billed = treatment and (
            treatment.charged_rate,
            item.invoiced_gross - item.invoiced_net,
            item.invoiced_gross,
        )
        yield (
            *(invoice.number, invoice.date, areas.get(item.line_id), supplier.name, item.description),
            *(item.invoiced_net, allocation.account, account_names.get(allocation.account)),
            *(billed or (None, None, None)),
            *(invoice.currency, _tax_key(item, invoice, chart), cost_centre, supplier.creditor),
            *(
                supplier.vat_id,
                invoice.due_date,
                invoice.service_date,
                original,
                *_treatment_cells(treatment),
            ),
            *(*further_dimensions, allocation.booking_text, entry.paid_from),
            *(entry.currency, ready.shown_rate, item.net),
            *((item.vat, item.gross, item.input_vat) if treatment else (None, None, None)),
            *(withheld if withheld and not index else None, invoice.details.received),
        )


def _tax_key(item: TaxedAmount, invoice: Invoice, chart: Chart) -> str | None:
    """The key that the line was given, or the chart's. No single one stands for a partial deduction."""
    allocation, treatment = item.allocation, item.allocation.treatment
    if allocation.tax_key or not (treatment and chart.has_tax_keys and treatment.deductible in (0, 1)):
        return allocation.tax_key
    return chart.key_for(treatment, allocation.account, invoice.date)


def _release_rows(release: Release) -> tuple[EntryRow, ...]:
    debit = EntryRow(release.account, RowRole.COST, release.amount, release.text, **dimensions_of(release))
    return debit, replace(debit, account=release.prepaid_account, amount=-release.amount)


def _entry_cells(row: EntryRow, currency: str, account_names: Mapping[str, str]) -> tuple[Cell, ...]:
    sides: tuple[Decimal | None, ...] = (row.amount, None) if row.amount > 0 else (None, -row.amount)
    return (
        *(row.role.value, row.account, account_names.get(row.account), *sides, currency, row.text),
        *(*_treatment_cells(row.treatment), *dimensions_of(row).values()),
    )


def _treatment_cells(treatment: TaxTreatment | None) -> tuple[Cell, ...]:
    if treatment is None:
        return None, None, None
    return treatment.kind.value, treatment.case and treatment.case.value, treatment.rate
