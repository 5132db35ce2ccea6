"""Confirmed invoices of a fictional DATEV client, and its exports read back."""

import csv
import io

from samples import datev
from samples.einvoices import SUPPLIER, ubl

from kontier.domain.coding import Part
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source

DATEV = ExportOptions(ExportFormat.DATEV)
CSV = ExportOptions(ExportFormat.CSV)
VAT_ID, SECOND_VAT_ID, THIRD_VAT_ID = "DE100000008", "DE200000005", "DE300000002"  # with right check digits
NEWCOMER = {"supplier": "Neu GmbH", "vat_id": SECOND_VAT_ID}
IRISH = {"supplier": "Sample Ads Ltd", "vat_id": "IE1234567T"}


def invoice(*lines, prepaid="", refers_to="", currency="EUR", **options):
    """A UBL invoice that raises no flag. Lines are (text, amount) or (text, amount, rate)."""
    reference = f"<cac:InvoiceDocumentReference><cbc:ID>{refers_to}</cbc:ID></cac:InvoiceDocumentReference>"
    extra = f"<cac:BillingReference>{reference}</cac:BillingReference>" if refers_to else ""
    content = ubl(lines or [("Toner", "100.00")], **{"vat_id": VAT_ID, "extra": extra} | options).decode()
    paid = f"<cbc:PrepaidAmount>{prepaid}</cbc:PrepaidAmount>" if prepaid else ""
    end = "</cac:LegalMonetaryTotal>"
    return content.replace(end, paid + end).replace("EUR", currency).encode()


def datev_client(books):
    assert not books.imports.add([datev.creditors((70001, SUPPLIER), (70010, "Funk AG"))]).unreadable


def confirm(books, content, *choices):
    """Import a file and decide its lines in order, each with an account, (account, tax key) or parts."""
    assert not books.imports.add([Source("invoice.xml", content)]).unreadable
    waiting = sorted(
        stored.line.id for stored in books.lines.find(limit=None).items if not stored.line.account
    )
    for line_id, choice in zip(waiting, choices, strict=False):
        account, key = choice if isinstance(choice, tuple) else (choice, None)
        parts = choice if isinstance(choice, list) else [Part(account, tax_key=key)]
        for number in {part.account for part in parts} - {known.number for known in books.accounts.list()}:
            books.accounts.add(number)
        books.review.decide(line_id, coding=parts)
    return waiting


def confirm_line(books, choice="4930", amount="100.00", rate="19", text="Toner", **options):
    return confirm(books, invoice((text, amount, rate), **options), choice)[0]


def cells(file):
    """All rows of a DATEV file, the header included."""
    return list(csv.reader(io.StringIO(file.content.decode("cp1252"), newline=""), delimiter=";"))


def exported_rows(books, options=DATEV, columns=(1, 2, 7, 8, 9)):
    """Export, and give these columns of the Buchungsstapel."""
    export = books.exports.write(options=options)
    assert not export.check.held, export.check.held
    return [tuple(row[n - 1] for n in columns) for row in cells(books.exports.files(export.batch.id)[0])[2:]]


def table(books, batch, name="postings.csv"):
    """The rows of one of a batch's CSV files, by heading."""
    (file,) = (file for file in books.exports.files(batch.id) if file.name == name)
    return list(csv.DictReader(io.StringIO(file.content.decode("utf-8-sig"))))


def held(books, options=DATEV):
    (only,) = books.exports.check(options).held
    return str(only.problem)
