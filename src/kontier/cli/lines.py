"""Commands for finding lines, and typing invoices in."""

import datetime
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli import typed_options
from kontier.cli.labels import value_label
from kontier.cli.listing import LimitOption, OffsetOption, format_totals, lines_phrase, show_page
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows
from kontier.cli.typed_options import LineArgument, UserOption, date_option
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.problems import InputError
from kontier.domain.stored import LineFilter, LineState, StoredLine
from kontier.domain.typed_invoices import PaidBy, TypedFacts, TypedKind
from kontier.i18n.localizer import active_localizer, pgettext
from kontier.i18n.localizer import gettext as _

app = typer.Typer(no_args_is_help=True, help="Find stored lines and their invoices, and type invoices in.")

STORED_LINE_COLUMNS: dict[str, Callable[[StoredLine], object]] = {
    "line": lambda stored: stored.line.id,
    "date": lambda stored: stored.line.date,
    "supplier": lambda stored: stored.line.supplier,
    "invoice": lambda stored: stored.line.invoice,
    "description": lambda stored: stored.line.description,
    "amount": lambda stored: stored.line.amount,
    "account": lambda stored: stored.line.account,
    "tax_key": lambda stored: stored.line.tax_key,
    "cost_centre": lambda stored: stored.line.cost_centre,
    "state": lambda stored: _state_label(stored),
}


@app.command("list")
def list_lines(
    search: Annotated[
        str, typer.Argument(help="Words in the supplier, text, area, number or amount.", show_default=False)
    ] = "",
    state: Annotated[
        LineState | None, typer.Option(case_sensitive=False, help="Only lines in this state.")
    ] = None,
    account: Annotated[str, typer.Option(help="Only lines on this account.")] = "",
    supplier: Annotated[str, typer.Option(help="Only this supplier's lines.")] = "",
    since: Annotated[datetime.date | None, date_option("Only invoices from this day on.")] = None,
    until: Annotated[datetime.date | None, date_option("Only invoices up to this day.")] = None,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List lines, newest invoice first."""
    with Books(location) as books:
        name = supplier and books.suppliers.get(supplier).party.name
        line_filter = LineFilter(state, search, name, account, since=since, until=until)
        page = books.lines.find(line_filter, offset, limit or None, newest_first=True)
        totals = books.lines.totals(line_filter) if output_format is OutputFormat.TABLE else {}
    columns = STORED_LINE_COLUMNS | ({"currency": lambda stored: stored.currency} if len(totals) > 1 else {})
    show_page(page, output_format, columns, _("No lines were found."), lines_phrase(page.total))
    if totals:
        print_line(f"{_('Total')} ({lines_phrase(page.total)}): {format_totals(totals)}")


@app.command("show")
def show_invoice(
    line_id: LineArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show the whole invoice that a line belongs to."""
    with Books(location) as books:
        stored = books.lines.invoice(books.lines.get(line_id).line.invoice_id)
    if output_format is OutputFormat.JSONL:
        print_json_lines([stored])
        return
    if output_format is OutputFormat.TABLE:
        invoice, localizer = stored.invoice, active_localizer()
        facts = {
            _("Credit note") if invoice.credit_note else _("Invoice"): invoice.number,
            _("Creditor"): invoice.supplier.creditor,
            _("Due"): localizer.date(invoice.due_date),
            _("Net"): f"{localizer.number(stored.net, 2)} {invoice.currency}",
            _("Gross"): invoice.gross and f"{localizer.number(invoice.gross, 2)} {invoice.currency}",
            _("File"): stored.file,
        }
        print_line("\n".join(f"{name}: {value}" for name, value in facts.items() if value) + "\n")
    print_rows(stored.lines, output_format, STORED_LINE_COLUMNS)


@app.command()
def original(
    line_id: LineArgument,
    target: Annotated[Path, typer.Argument(help="The new file to write.")],
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Save the e-invoice, PDF or scan that a line came from."""
    with Books(location) as books:
        source = books.lines.original(books.lines.invoice(books.lines.get(line_id).line.invoice_id).file_id)
    try:
        target.touch(0o600, exist_ok=False)
        target.write_bytes(source.content)
    except OSError as error:
        raise InputError("cli.cannot_write_file", file=str(target), reason=error.strerror) from None
    print_line(_("Saved {name} as {target}.", name=source.name, target=target))


@app.command()
def waiting(location: BooksOption = DEFAULT_BOOKS, output_format: FormatOption = OutputFormat.TABLE) -> None:
    """List the PDFs and scans, kept by `import --keep-scans`, that nobody has typed in yet."""
    with Books(location) as books:
        files = books.lines.waiting(limit=None).items
    columns = {
        "file": lambda file: file.id,
        "name": lambda file: file.name,
        "import": lambda file: file.import_id,
    }
    print_rows(files, output_format, columns, empty=_("Nothing is waiting."))


@app.command()
def enter(
    supplier: Annotated[str, typer.Option(help="The supplier's name.")],
    number: Annotated[str, typer.Option(help="The invoice's number.")],
    date: Annotated[datetime.date, date_option("The invoice's date.")],
    items: Annotated[
        list[str],
        typer.Option("--line", metavar="TEXT=AMOUNT", help="A line with its net amount. Repeatable."),
    ],
    vat_rate: Annotated[str, typer.Option(help="The lines' VAT rate in percent.")] = "",
    area: Annotated[str, typer.Option(help="The booking area.")] = "",
    currency: Annotated[str, typer.Option(help="The currency, such as EUR.")] = "",
    vat_id: Annotated[str, typer.Option(help="The supplier's VAT number.")] = "",
    country: Annotated[str, typer.Option(help="The supplier's country, such as IE.")] = "",
    iban: Annotated[str, typer.Option(help="The account to pay to.")] = "",
    reverse_charge: Annotated[
        bool, typer.Option("--reverse-charge", help="The invoice says that the buyer owes the VAT.")
    ] = False,
    paid_by: Annotated[
        PaidBy | None, typer.Option(case_sensitive=False, help="How a receipt was paid on the spot.")
    ] = None,
    kind: Annotated[
        TypedKind, typer.Option(case_sensitive=False, help="What the document is.")
    ] = TypedKind.INVOICE,
    refers_to: Annotated[
        list[str] | None,
        typer.Option(metavar="NUMBER", help="An invoice that it corrects or settles. Repeatable."),
    ] = None,
    gross: Annotated[str, typer.Option(help="The printed total with VAT.")] = "",
    prepaid: Annotated[str, typer.Option(help="The gross amount that was paid or invoiced earlier.")] = "",
    period_start: Annotated[datetime.date | None, date_option("The first day of the service.")] = None,
    period_end: Annotated[datetime.date | None, date_option("The last day of the service.")] = None,
    scan: Annotated[str | None, typer.Option(help="A PDF or scan to keep with it.")] = None,
    file_id: Annotated[int | None, typer.Option("--waiting", help="Or a file from `lines waiting`.")] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Type in an invoice that came on paper or as a plain PDF. Give a credit note negative amounts."""
    if scan and file_id:
        raise typer.BadParameter(_("Give either --scan or --waiting."))
    rate, total, paid = (
        typed_options.parse_amount(text) if text else None for text in (vat_rate.rstrip("% "), gross, prepaid)
    )
    lines = tuple(
        InvoiceLine(text.strip(), typed_options.parse_amount(amount), area.strip(), vat_rate=rate)
        for text, _equals, amount in (item.rpartition("=") for item in items)
    )
    credit_note = sum(line.amount or 0 for line in lines) < 0
    seller = Party(supplier.strip(), vat_id, iban=iban, country=country)
    total = -abs(total) if total and credit_note else total
    facts = TypedFacts(kind, paid_by, refers_to or (), paid, period_start, period_end, reverse_charge)
    invoice = facts.added_to(
        Invoice(number.strip(), date, seller, lines, currency.upper(), credit_note, gross=total)
    )
    with Books(location) as books:
        print_rows(
            books.lines.enter(invoice, scan or file_id, user=user).lines, output_format, STORED_LINE_COLUMNS
        )


def _state_label(stored: StoredLine) -> str:
    if stored.batch:
        return _("exported in batch {id:d}", id=stored.batch)
    if not stored.line.account:
        return pgettext("state", "postponed") if stored.postponed else pgettext("state", "open")
    origin = value_label(stored.line.origin) if stored.line.origin else ""
    return _("{origin}, this once", origin=origin) if stored.once else origin
