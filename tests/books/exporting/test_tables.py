import datetime
import io
from dataclasses import replace
from decimal import Decimal

from python_calamine import CalamineWorkbook
from samples.documents import ITALIAN, document, entry_of, line
from samples.exports import CSV, IRISH, confirm, confirm_line, table

from kontier.books.exporting.ready import Ready
from kontier.books.exporting.tables import postings_sheet
from kontier.charts.client import ClientChart
from kontier.domain.coding import Part
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.periods import ServicePeriod
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

FIRST_COLUMNS = """invoice_id date booking_area supplier description amount account account_name vat_rate vat
gross currency tax_key cost_centre creditor vat_id due_date service_date original"""


def picked(rows, headings):
    return [" ".join(row[heading] or "-" for heading in headings.split()) for row in rows]


def test_a_reverse_charge_in_dollars_shows_what_is_billed_and_what_is_posted(client):
    treatment = TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(19), case=ReverseChargeCase.EU_SERVICE)
    confirm_line(client, [Part("4600", treatment=treatment)], "108.50", "0", currency="USD", **IRISH)
    batch = client.exports.write(options=replace(CSV, exchange_rates={"USD": Decimal("1.085")})).batch
    rows = table(client, batch)
    assert list(rows[0])[:19] == FIRST_COLUMNS.split()
    assert picked(rows, "amount vat_rate vat gross currency tax_key") == ["108.50 0 0.00 108.50 USD 94"]
    posted = "treatment exchange_rate ledger_amount ledger_vat ledger_gross deductible_vat"
    assert picked(rows, posted) == ["reverse charge 1.085 100.00 19.00 100.00 19.00"]
    assert picked(table(client, batch, "entries.csv"), "entry role debit credit currency") == [
        "1 cost 100.00 - EUR",
        "1 input_vat 19.00 - EUR",
        "1 output_vat - 19.00 EUR",
        "1 payable - 100.00 EUR",
    ]


def test_a_release_is_an_entry_of_its_own(client):
    period = ServicePeriod(datetime.date(2026, 1, 1), datetime.date(2026, 12, 31))
    confirm_line(client, [Part("4964", accrual=period)], "1200.00")
    batch = client.exports.write(options=CSV).batch
    assert picked(table(client, batch, "entries.csv"), "entry date account debit credit") == [
        "1 2025-03-14 0980 1200.00 -",
        "1 2025-03-14 1576 228.00 -",
        "1 2025-03-14 70001 - 1428.00",
        "2 2026-01-01 4964 1200.00 -",
        "2 2026-01-01 0980 - 1200.00",
    ]


def test_unknown_vat_stays_blank_and_is_reported(books):
    confirm(books, b"invoice_id;supplier;description;amount\nT1;Funk AG;Telefon;100,00\n", "4920")
    export = books.exports.write(options=CSV)
    assert picked(table(books, export.batch), "amount vat gross deductible_vat") == ["100.00 - - -"]
    assert [warning.code for warning in export.check.warnings] == ["export.vat_unknown"]


def test_excel_has_the_entries_as_a_second_sheet(client):
    confirm_line(client)
    file = client.exports.download(client.exports.write(options=ExportOptions(ExportFormat.EXCEL)).batch.id)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
    assert workbook.sheet_names == ["Postings", "Entries"]
    rows = workbook.get_sheet_by_name("Entries", load_merged_cells=False).to_python()[1:]
    assert [row[8:10] for row in rows] == [[100, ""], [19, ""], ["", 119]]


def test_the_postings_show_the_withholding_once_and_the_day_of_receipt():
    details = {"withholding": Decimal(30), "received": datetime.date(2026, 1, 3)}
    subject = document(line(100, rate=22), line(50, rate=22), details=details)
    stored = StoredInvoice(1, InvoiceSource.DOCUMENT, 1, subject.invoice, (), 0, "", False)
    sheet = postings_sheet([Ready(stored, entry_of(subject, ITALIAN))], ClientChart(ITALIAN), {}, {})
    assert [row[-2:] for row in sheet.rows] == [(30, details["received"]), (None, details["received"])]
