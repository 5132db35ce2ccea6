"""Commands for suggesting and explaining."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kontier import Books, Line
from kontier.cli.effects import changing
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, LanguageOption, OutputFormat
from kontier.cli.output import print_line, show_progress, warn
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.cli.typed_options import UserOption
from kontier.domain.problems import NotFoundError
from kontier.domain.suggestions import Enrichment, Method
from kontier.i18n.localizer import active_localizer
from kontier.i18n.localizer import gettext as _

app = typer.Typer()

MethodOption = Annotated[
    Method,
    typer.Option(case_sensitive=False, help="Weigh all evidence, or use only rules or only similar cases."),
]
EnrichOption = Annotated[
    Enrichment,
    typer.Option(
        case_sensitive=False, help="Whose topics to use: the issuer's, the description's, both or none."
    ),
]
TopOption = Annotated[int, typer.Option(min=1, max=100, help="How many accounts per line.")]


@app.command()
def suggest(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Tables, e-invoices, folders or ZIP archives. Without any: the open lines."),
    ] = None,
    method: MethodOption = Method.COMBINED,
    top: TopOption = 3,
    enrich: EnrichOption = Enrichment.FULL,
    language: LanguageOption = None,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Rank accounts for each invoice line, with reasons. Stores nothing.

    Ends with status 1 if any file could not be read, after suggesting for the others.
    """
    from kontier.cli.suggestion_views import show_advice

    table = table_options(mapping, date_order, decimal_mark)
    with Books(location) as books:
        with show_progress() as report_progress:
            file_lines = books.suggestions.read(files, table, report_progress) if files else None
            lines = file_lines.lines if file_lines else books.suggestions.open_lines()
            invoices = file_lines.invoices if file_lines else {}
            advice = books.suggestions.for_lines(
                lines, top, method=method, enrich=enrich, invoices=invoices, progress=report_progress
            )
        show_advice(books, advice, output_format)
    for remark in (*file_lines.warnings, *file_lines.unreadable) if file_lines else ():
        warn(remark)
    if not files and not advice:
        warn(_("No line is open. Give a file, or import some invoices."))
    if file_lines and file_lines.unreadable:
        raise typer.Exit(1)


@app.command()
def explain(
    line_or_file: Annotated[
        str, typer.Argument(metavar="LINE|FILE", help="A stored line's id, or a file of invoices.")
    ],
    invoice: Annotated[
        str | None, typer.Option(help="In a file: the invoice's number, if not the first.")
    ] = None,
    line: Annotated[int, typer.Option(min=1, help="In a file: the line's position in its invoice.")] = 1,
    method: MethodOption = Method.COMBINED,
    top: TopOption = 3,
    enrich: EnrichOption = Enrichment.FULL,
    postings: Annotated[
        int, typer.Option(min=0, help="Postings listed on each side of a rule; 0 for all.")
    ] = 5,
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show everything behind one line's suggestions, down to the postings that each count comes from."""
    from kontier.cli.suggestion_views import show_explanation

    with Books(location) as books:
        read = None if line_or_file.isdecimal() else books.suggestions.read(line_or_file)
        explained_line, siblings = (
            _find_line_in_file(read.complete(), line_or_file, invoice, line)
            if read
            else (int(line_or_file), [])
        )
        explanation = books.suggestions.explain(
            explained_line,
            top,
            method=method,
            enrich=enrich,
            siblings=siblings,
            invoices=read.invoices if read else {},
            limit=postings or None,
        )
    show_explanation(explanation, output_format)


@app.command()
def precision(
    percent: Annotated[float | None, typer.Argument(min=50, max=99.9, help="From 50 to 99.9.")] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Show or set how many in a hundred sure lines must be right. It is 98 until you change it."""
    with changing(location) as books:
        if percent is not None:
            books.suggestions.set_precision(round(percent / 100, 5), user=user)
        print_line(
            _(
                "Sure lines must be {precision} right.",
                precision=active_localizer().percent(books.suggestions.precision(), 1),
            )
        )


def _find_line_in_file(
    lines: Sequence[Line], file: str, invoice: str | None, position: int
) -> tuple[Line, list[Line]]:
    """The line at a position of an invoice in a file, and the invoice's other lines."""
    first = next((line for line in lines if invoice in (None, line.invoice)), None)
    invoice_lines = [line for line in lines if first and line.invoice_id == first.invoice_id]
    if position > len(invoice_lines):
        if first:
            raise NotFoundError(
                "cli.no_such_line_in_file", file=file, position=position, invoice=first.invoice
            )
        if invoice:
            raise NotFoundError("cli.no_such_invoice_in_file", file=file, invoice=invoice)
        raise NotFoundError("cli.no_invoice_in_file", file=file)
    return invoice_lines.pop(position - 1), invoice_lines
