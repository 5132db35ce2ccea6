"""Commands for showing what is in invoice files."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Annotated, NamedTuple

import typer

from kontier.books.importing.reading import read as read_files
from kontier.cli.options import FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_rows, show_progress, warn
from kontier.domain.files import Contents
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.i18n.localizer import gettext as _

app = typer.Typer()


class _Row(NamedTuple):
    """An invoice line with the invoice and the file that it is in."""

    file: str
    invoice: Invoice
    line: InvoiceLine


_COLUMNS: dict[str, Callable[[_Row], object]] = {
    "file": lambda row: row.file,
    "invoice": lambda row: row.invoice.number,
    "date": lambda row: row.invoice.date,
    "supplier": lambda row: row.invoice.supplier.name,
    "kind": lambda row: row.line.kind,
    "description": lambda row: row.line.description,
    "amount": lambda row: row.line.amount,
    "currency": lambda row: row.invoice.currency,
    "vat_rate": lambda row: row.line.vat_rate,
}


@app.command()
def read(
    files: Annotated[list[str], typer.Argument(help="E-invoices, tables, folders or ZIP archives.")],
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show the invoices in files, as an import would see them. Needs no books and stores nothing.

    Amounts are net, and negative where they reduce the cost. Ends with status 1 if any file could not be
    read, after showing the others.
    """
    with show_progress() as report_progress:
        file_contents = list(read_files(*files, progress=report_progress))
    if output_format is OutputFormat.JSONL:
        print_json_lines(
            _json_record(contents, invoice) for contents in file_contents for invoice in contents.invoices
        )
    else:
        rows = (
            _Row(contents.file, invoice, line)
            for contents in file_contents
            for invoice in contents.invoices
            for line in invoice.lines
        )
        print_rows(rows, output_format, _COLUMNS, empty=_("No invoices were found."))
    for contents in file_contents:
        for remark in _warnings(contents):
            warn(remark)
    if any(contents.problem for contents in file_contents):
        raise typer.Exit(1)


def _json_record(contents: Contents, invoice: Invoice) -> dict[str, object]:
    return {
        "file": contents.file,
        "format": contents.format,
        **{field.name: getattr(invoice, field.name) for field in fields(invoice)},
        "supplier": invoice.supplier.name,
        "supplier_details": invoice.supplier,
    }


def _warnings(contents: Contents) -> Iterator[object]:
    yield from contents.warnings
    if contents.problem:
        yield contents.problem
    elif not contents.invoices and contents.role:
        yield _("{file}: Not an invoice file, but {role}.", file=contents.file, role=contents.role)
    elif not (contents.invoices or contents.delivery):
        yield _("{file}: Not an invoice.", file=contents.file)
