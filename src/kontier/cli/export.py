"""Commands for exporting batches, and for listing and withdrawing them."""

import datetime
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli import typed_options
from kontier.cli.listing import format_totals, local_time
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, show_progress, warn
from kontier.cli.typed_options import UserOption
from kontier.domain.exports import (
    DEFAULT_FOLDER,
    Batch,
    Export,
    ExportCheck,
    ExportFormat,
    ExportOptions,
    HeldInvoice,
)
from kontier.i18n.localizer import active_localizer
from kontier.i18n.localizer import gettext as _
from kontier.wording.exports import describe_withdrawal

app = typer.Typer()
exports = typer.Typer(no_args_is_help=True, help="List past exports, write them again or withdraw them.")

BatchArgument = Annotated[int, typer.Argument(metavar="BATCH", help="Its number in `kontier exports list`.")]
FolderOption = Annotated[Path, typer.Option("--to", help="Where to make the client's folder of batches.")]

_DEFAULT_FOLDER = Path(DEFAULT_FOLDER)
_MAX_LISTED = 20


@app.command()
def export(
    kind: Annotated[
        ExportFormat | None,
        typer.Argument(
            case_sensitive=False,
            help="Default: as last time; at first DATEV if a DATEV file was imported, else Excel.",
        ),
    ] = None,
    folder: FolderOption = _DEFAULT_FOLDER,
    until: Annotated[
        datetime.date | None,
        typed_options.date_option("Leave invoices dated after this day for later."),
    ] = None,
    originals: Annotated[
        bool, typer.Option("--originals", help="Add a ZIP of the original invoices, named by posting.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check; write and record nothing.")] = False,
    vat_rate: Annotated[
        Decimal | None,
        typer.Option(
            parser=typed_options.parse_amount,
            metavar="PERCENT",
            help="The VAT on lines with neither a rate nor a tax key.",
        ),
    ] = None,
    exchange_rates: Annotated[
        list[str] | None,
        typer.Option(
            "--exchange-rate",
            metavar="CURRENCY=RATE",
            help="Units per euro, as in USD=1.08, for invoices without a rate of their own.",
        ),
    ] = None,
    first_creditor: Annotated[
        int | None,
        typer.Option(help="DATEV: the first number for new suppliers. Default: after the highest."),
    ] = None,
    adviser: Annotated[int | None, typer.Option(help="DATEV: the Beraternummer. Remembered.")] = None,
    client: Annotated[int | None, typer.Option(help="DATEV: the Mandantennummer. Remembered.")] = None,
    chart: Annotated[str | None, typer.Option(help="DATEV: the SKR, such as 03 or 04. Remembered.")] = None,
    fiscal_year_start: Annotated[
        datetime.date | None,
        typed_options.date_option("DATEV: the first day of any fiscal year. Remembered."),
    ] = None,
    account_length: Annotated[
        int | None, typer.Option(help="DATEV: the digits of a ledger account, 4 unless known. Remembered.")
    ] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Write the entries of the invoices that are ready and have not gone out yet, as one batch.

    An invoice with a flag, on a closed account, or that DATEV cannot take is held back and named, and the
    status is then 1.
    """
    options = ExportOptions(
        kind,
        until,
        originals,
        vat_rate,
        dict(map(_parse_exchange_rate, exchange_rates or ())),
        first_creditor,
        adviser,
        client,
        fiscal_year_start,
        account_length,
        chart,
    )
    with Books(location) as books, show_progress() as report_progress:
        if dry_run:
            result = Export(books.exports.check(options, report_progress), None)
        else:
            result = books.exports.write(folder, options, user=user, progress=report_progress)
    if output_format is OutputFormat.JSONL:
        print_json_lines([result])
    else:
        for line in _summary_lines(result):
            print_line(line)
    for remark in _warnings(result.check):
        warn(remark)
    if result.check.held or result.check.refusal:
        raise typer.Exit(1)


@exports.command("list")
def list_batches(
    location: BooksOption = DEFAULT_BOOKS, output_format: FormatOption = OutputFormat.TABLE
) -> None:
    """List the batches, newest first."""
    with Books(location) as books:
        batches = books.exports.list().items
    print_rows(
        batches,
        output_format,
        {
            "batch": lambda batch: batch.id,
            "when": lambda batch: local_time(batch.at),
            "user": lambda batch: batch.user,
            "format": lambda batch: batch.format,
            "state": lambda batch: batch.state,
            "invoices": lambda batch: batch.invoices,
            "lines": lambda batch: batch.lines,
            "net": lambda batch: format_totals(batch.totals),
        },
        empty=_("Nothing has been exported."),
    )


@exports.command()
def again(
    batch: BatchArgument, folder: FolderOption = _DEFAULT_FOLDER, location: BooksOption = DEFAULT_BOOKS
) -> None:
    """Write a batch's files again, byte for byte as they first went out."""
    with Books(location) as books:
        written = books.exports.write_again(batch, folder)
    for line in _file_lines(written):
        print_line(line)


@exports.command()
def withdraw(batch: BatchArgument, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Take a batch back, so that its lines can be changed and go out with the next export.

    If the ledger has imported the batch, delete it there too, or its invoices will be booked twice.
    """
    with Books(location) as books:
        withdrawn = books.exports.withdraw(batch)
    print_line(describe_withdrawal(withdrawn, active_localizer()))
    print_line(
        _(
            "Delete the folder {folder}, and the batch in the ledger if it was imported there.",
            folder=withdrawn.name,
        )
    )


@exports.command()
def resume(
    last_batch: Annotated[int, typer.Argument(help="The last batch that went out, or 0. See the ledger.")],
    checked: Annotated[
        bool,
        typer.Option(
            "--checked", help="The invoices of unknown batches are in the imported journal, or excluded."
        ),
    ] = False,
    take_over: Annotated[
        bool,
        typer.Option("--take-over", help="Retire the client's other books, and take over their batches."),
    ] = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Let restored books export again, by saying what has gone out since their backup was made."""
    with Books(location) as books:
        books.backups.resume(last_batch, checked=checked, take_over=take_over)
    print_line(_("These books can export again."))


app.add_typer(exports, name="exports")


def _parse_exchange_rate(text: str) -> tuple[str, Decimal]:
    currency, _equals, rate = text.partition("=")
    try:
        return currency.strip().upper(), Decimal(rate.replace(",", "."))
    except ArithmeticError:
        raise typer.BadParameter(_("Write it as in USD=1.08."), param_hint="--exchange-rate") from None


def _summary_lines(result: Export) -> Iterator[str]:
    check = result.check
    for batch in result.resumed:
        yield _("Batch {id:d} had been cut off, and is now written:", id=batch.id)
        yield from _file_lines(batch)
    counts = _(
        "invoices: {invoices}, lines: {lines}, net: {net}",
        invoices=check.invoices,
        lines=check.lines,
        net=format_totals(check.totals),
    )
    if result.batch:
        yield _("Batch {id:d} ({format}); {counts}.", id=result.batch.id, format=check.format, counts=counts)
        yield from _file_lines(result.batch)
    else:
        yield (
            _("Dry run ({format}); {counts}.", format=check.format, counts=counts)
            if check.invoices
            else _("Nothing is ready to export.")
        )
    yield from _batch_facts(check)
    yield from _left_behind(check)


def _batch_facts(check: ExportCheck) -> Iterator[str]:
    if check.invoices and (ledger := check.ledger):
        yield _(
            "For adviser {adviser:d}, client {client:d}, SKR{chart}.",
            adviser=ledger.adviser,
            client=ledger.client,
            chart=ledger.chart,
        )
    for invoice in check.converted[:_MAX_LISTED]:
        yield _(
            "Invoice {number}: {amount} at {rate} is {ledger_amount}.",
            number=invoice.number,
            amount=format_totals({invoice.currency: invoice.amount}),
            rate=invoice.exchange_rate,
            ledger_amount=format_totals({invoice.ledger_currency: invoice.ledger_amount}),
        )
    for party in check.new_creditors:
        yield _("New creditor {number}: {name}", number=party.creditor, name=party.name)


def _left_behind(check: ExportCheck) -> Iterator[str]:
    if check.unreviewed:
        yield _("Invoices that wait for review: {count}.", count=check.unreviewed)
    for flagged in check.flagged[:_MAX_LISTED]:
        yield "  " + _(
            "Flagged, invoice {invoice}: {problem}", invoice=_name(flagged), problem=flagged.problem
        )
    if check.excluded:
        yield _("Excluded documents: {count}.", count=check.excluded)
    if check.empty:
        yield _("Invoices that come to nothing, and need no posting: {count}.", count=check.empty)


def _warnings(check: ExportCheck) -> Iterator[object]:
    yield from filter(None, (check.refusal, *check.warnings))
    for held in check.held[:_MAX_LISTED]:
        for problem in held.problems:
            yield _("Held back, invoice {invoice}: {problem}", invoice=_name(held), problem=problem)
    if (more := len(check.held) - _MAX_LISTED) > 0:
        yield _("Held back: {count} more (--format jsonl lists all).", count=more)


def _name(held: HeldInvoice) -> str:
    invoice = held.number or _("without a number")
    return _("{invoice} of {supplier}", invoice=invoice, supplier=held.supplier) if held.supplier else invoice


def _file_lines(batch: Batch) -> list[str]:
    return [f"  {Path(batch.folder, name)}" for name in batch.files]
