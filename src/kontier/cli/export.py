"""Commands: exporting."""

import datetime
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli import typed
from kontier.cli.listing import local_time
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, show, show_json, warn
from kontier.cli.typed import UserOption
from kontier.domain.exports import Batch, Export, ExportCheck, ExportFormat, ExportOptions

app = typer.Typer()
past = typer.Typer(no_args_is_help=True, help="List past exports, write them again or withdraw them.")

BatchArgument = Annotated[int, typer.Argument(metavar="BATCH", help="Its number in `kontier exports list`.")]
FolderOption = Annotated[Path, typer.Option("--to", help="Where to make the batch's folder.")]

_FOLDER = Path("export")
_HELD_LISTED = 20


@app.command()
def export(
    kind: Annotated[
        ExportFormat | None,
        typer.Argument(
            case_sensitive=False,
            help="Default: as last time; at first DATEV if a DATEV file was imported, else Excel.",
        ),
    ] = None,
    folder: FolderOption = _FOLDER,
    until: Annotated[
        datetime.date | None,
        typed.date_option("Leave invoices dated after this day for later."),
    ] = None,
    originals: Annotated[
        bool, typer.Option("--originals", help="Add a ZIP of the original invoices, named by posting.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check; write and record nothing.")] = False,
    vat_rate: Annotated[
        Decimal | None,
        typer.Option(
            parser=typed.amount, metavar="PERCENT", help="The VAT on lines with neither a rate nor a tax key."
        ),
    ] = None,
    exchange_rates: Annotated[
        list[str] | None,
        typer.Option(
            "--exchange-rate", metavar="CURRENCY=RATE", help="DATEV: units per euro, as in USD=1.08."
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
        typed.date_option("DATEV: the first day of any fiscal year. Remembered."),
    ] = None,
    account_length: Annotated[
        int | None, typer.Option(help="DATEV: the digits of a ledger account, 4 unless known. Remembered.")
    ] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Write the confirmed invoices that have not gone out yet, as one batch for the ledger.

    Each invoice is checked first: it must add up to the cent, and have open accounts and, for DATEV, a
    creditor and fitting tax keys. One that fails is held back and named, and the status is then 1.
    """
    options = ExportOptions(
        kind,
        until,
        originals,
        vat_rate,
        dict(map(_exchange_rate, exchange_rates or ())),
        first_creditor,
        adviser,
        client,
        fiscal_year_start,
        account_length,
        chart,
    )
    with Books(location) as books, progress() as step:
        if dry_run:
            result = Export(books.exports.check(options, step), None)
        else:
            result = books.exports.write(folder, options, user=user, progress=step)
    if form is Format.JSONL:
        show_json([result])
    else:
        for line in _account_of(result, folder):
            say(line)
    for remark in _remarks(result.check):
        warn(remark)
    if result.check.held:
        raise typer.Exit(1)


@past.command("list")
def list_batches(location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE) -> None:
    """List the batches, newest first."""
    with Books(location) as books:
        found = books.exports.list().items
    show(
        found,
        form,
        {
            "batch": lambda each: each.id,
            "when": lambda each: local_time(each.at),
            "user": lambda each: each.user,
            "format": lambda each: each.format,
            "state": lambda each: each.state,
            "invoices": lambda each: each.invoices,
            "lines": lambda each: each.lines,
            "net": lambda each: _totals(each.totals),
        },
        empty="Nothing has been exported.",
    )


@past.command()
def again(
    batch: BatchArgument, folder: FolderOption = _FOLDER, location: BooksOption = DEFAULT_BOOKS
) -> None:
    """Write a batch's files again, byte for byte as they first went out."""
    with Books(location) as books:
        written = books.exports.write_again(batch, folder)
    for line in _files(written, folder):
        say(line)


@past.command()
def withdraw(batch: BatchArgument, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Take a batch back, so that its lines can be changed and go out with the next export.

    If the ledger has imported the batch, delete it there too, or its invoices will be booked twice.
    """
    with Books(location) as books:
        withdrawn = books.exports.withdraw(batch)
    say(f"Withdrew batch {withdrawn.id}. Lines to export anew: {withdrawn.lines:,}.")
    say(f"Delete the folder {withdrawn.name}, and the batch in the ledger if it was imported there.")


app.add_typer(past, name="exports")


def _exchange_rate(text: str) -> tuple[str, Decimal]:
    currency, _, rate = text.partition("=")
    try:
        return currency.strip().upper(), Decimal(rate.replace(",", "."))
    except ArithmeticError:
        raise typer.BadParameter("Write it as in USD=1.08.", param_hint="--exchange-rate") from None


def _account_of(result: Export, folder: Path) -> Iterator[str]:
    check = result.check
    for batch in result.resumed:
        yield f"Batch {batch.id} had been cut off, and is now written:"
        yield from _files(batch, folder)
    counts = f"invoices: {check.invoices:,}, lines: {check.lines:,}, net: {_totals(check.totals)}"
    if result.batch:
        yield f"Batch {result.batch.id} ({check.format}); {counts}."
        yield from _files(result.batch, folder)
    else:
        yield f"Dry run ({check.format}); {counts}." if check.invoices else "Nothing is ready to export."
    for party in check.new_creditors:
        yield f"New creditor {party.creditor}: {party.name}"
    if check.unreviewed:
        yield f"Invoices that wait for review: {check.unreviewed:,}."


def _remarks(check: ExportCheck) -> Iterator[object]:
    yield from check.warnings
    for held in check.held[:_HELD_LISTED]:
        which = " of ".join(filter(None, (held.number or "without a number", held.supplier)))
        yield f"Held back, invoice {which}: {held.problem}"
    if (more := len(check.held) - _HELD_LISTED) > 0:
        yield f"Held back: {more:,} more (--format jsonl lists all)."


def _files(batch: Batch, folder: Path) -> list[str]:
    return [f"  {folder / batch.name / name}" for name in batch.files]


def _totals(totals: Mapping[str, Decimal]) -> str:
    return " + ".join(f"{total:,.2f} {currency}".strip() for currency, total in totals.items())
