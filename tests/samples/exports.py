"""Confirmed invoices of a fictional DATEV client, and its exports read back."""

import csv
import io

from samples import datev
from samples.einvoices import SUPPLIER, ubl

from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source

DATEV = ExportOptions(ExportFormat.DATEV)


def datev_client(books):
    assert not books.imports.add([datev.creditors((70001, SUPPLIER), (70010, "Funk AG"))]).unreadable


def confirm(books, content, *choices):
    """Import a file and decide its lines in order, each with an account or (account, tax key)."""
    assert not books.imports.add([Source("invoice.xml", content)]).unreadable
    waiting = sorted(
        stored.line.id for stored in books.lines.find(limit=None).items if not stored.line.account
    )
    for line_id, choice in zip(waiting, choices, strict=False):
        account, key = choice if isinstance(choice, tuple) else (choice, "")
        if account not in [known.number for known in books.accounts.list()]:
            books.accounts.add(account)
        books.review.decide(line_id, account, tax_key=key)
    return waiting


def confirm_line(books, choice="4930", amount="100.00", rate="19", text="Toner", **invoice):
    return confirm(books, ubl([(text, amount, rate)], **invoice), choice)[0]


def cells(file):
    """All rows of a DATEV file, the header included."""
    return list(csv.reader(io.StringIO(file.content.decode("cp1252"), newline=""), delimiter=";"))


def exported_rows(books, options=DATEV, columns=(1, 2, 7, 8, 9)):
    """Export, and give these columns of the Buchungsstapel."""
    export = books.exports.write(options=options)
    assert not export.check.held, export.check.held
    return [tuple(row[n - 1] for n in columns) for row in cells(books.exports.files(export.batch.id)[0])[2:]]


def held(books, options=DATEV):
    (only,) = books.exports.check(options).held
    return str(only.problem)
