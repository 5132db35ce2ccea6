"""Commands: suggesting and explaining."""

from typing import Annotated

import typer

from kontier import Books, Line
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, warn
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.domain.problems import NotFoundError
from kontier.domain.suggestions import Enrichment, Method
from kontier.i18n.languages import Language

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
LanguageOption = Annotated[
    Language,
    typer.Option(case_sensitive=False, envvar="KONTIER_LANGUAGE", help="The language of the reasons."),
]


@app.command()
def suggest(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Tables, e-invoices, folders or ZIP archives. Without any: the open lines."),
    ] = None,
    method: MethodOption = Method.COMBINED,
    top: TopOption = 3,
    enrich: EnrichOption = Enrichment.FULL,
    language: LanguageOption = Language.EN,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Rank accounts for each invoice line, with reasons. Stores nothing.

    Ends with status 1 if any file could not be read, after suggesting for the others.
    """
    from kontier.cli.advice import show_advice

    table = table_options(mapping, date_order, decimal_mark)
    with Books(location) as books:
        with progress() as step:
            found = books.suggestions.read(files, table, step) if files else None
            lines = found.lines if found else books.suggestions.open_lines()
            advice = books.suggestions.for_lines(lines, top, method=method, enrich=enrich, progress=step)
        show_advice(books, advice, form, language)
    for remark in (*found.warnings, *found.unreadable) if found else ():
        warn(remark)
    if not files and not advice:
        warn("No line is open. Give a file, or import some invoices.")
    if found and found.unreadable:
        raise typer.Exit(1)


@app.command()
def explain(
    what: Annotated[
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
    language: LanguageOption = Language.EN,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show everything behind one line's suggestions, down to the postings that each count comes from."""
    from kontier.cli.advice import show_explanation

    with Books(location) as books:
        asked, siblings = (int(what), []) if what.isdecimal() else _pick(books, what, invoice, line)
        explanation = books.suggestions.explain(
            asked, top, method=method, enrich=enrich, siblings=siblings, limit=postings or None
        )
    show_explanation(explanation, form, language)


@app.command()
def precision(
    percent: Annotated[float | None, typer.Argument(min=50, max=99.9, help="From 50 to 99.9.")] = None,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Show or set how many in a hundred sure lines must be right. It is 98 until you change it."""
    with Books(location) as books:
        if percent is not None:
            books.suggestions.set_precision(round(percent / 100, 5))
        say(f"Sure lines must be {books.suggestions.precision():.1%} right.")


def _pick(books: Books, file: str, invoice: str | None, position: int) -> tuple[Line, list[Line]]:
    lines = books.suggestions.read(file).complete()
    first = next((each for each in lines if invoice in (None, each.invoice)), None)
    own = [each for each in lines if first and each.invoice_id == first.invoice_id]
    if position > len(own):
        what = f"line {position} in invoice {first.invoice}" if first else f"invoice {invoice or ''}".strip()
        raise NotFoundError(f"There is no {what}.", "`kontier suggest` lists the file's lines.", file)
    return own.pop(position - 1), own
