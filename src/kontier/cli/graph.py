"""Commands for exporting and querying the books as RDF."""

import codecs
import sys
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.listing import ReplaceOption
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows, show_progress, warn
from kontier.domain.graph import DEFAULT_ROWS, DEFAULT_SECONDS, ExampleQuery, GraphFormat
from kontier.i18n.localizer import gettext as _
from kontier.i18n.localizer import ngettext

app = typer.Typer()
graph = typer.Typer(no_args_is_help=True, help="Export the books as RDF, and query them with SPARQL.")

_EXAMPLE_COLUMNS: dict[str, Callable[[ExampleQuery], object]] = {
    "example": lambda example: example.name,
    "question": lambda example: example.question,
    "parameters": lambda example: " ".join(f"{name}={value}" for name, value in example.parameters.items()),
}


@graph.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="The file to write; standard output if none.")] = None,
    output_format: Annotated[
        GraphFormat | None,
        typer.Option(
            "--format", case_sensitive=False, help="Without it: N-Triples for a .nt file, else Turtle."
        ),
    ] = None,
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Write the ontology, the chart and all lines as RDF."""
    with Books(location) as books:
        if file is None:
            sys.stdout.buffer.writelines(books.graph.stream(output_format or GraphFormat.TURTLE))
            return
        with show_progress() as report_progress:
            books.graph.export(file, output_format, replace=replace, progress=report_progress)
    print_line(_("Wrote {file}.", file=file))


@graph.command()
def query(
    sparql: Annotated[str, typer.Argument(help="The query.", show_default=False)] = "",
    file: Annotated[
        typer.FileBinaryRead | None, typer.Option(help="A file that holds the query; - for standard input.")
    ] = None,
    example: Annotated[str, typer.Option(help="The name of an example query.")] = "",
    values: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter of the example.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="When to stop the query.")] = DEFAULT_SECONDS,
    limit: Annotated[int, typer.Option(help="How many rows to give at most.")] = DEFAULT_ROWS,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Answer a SPARQL query. It can only read, and calls no other machine. Prefixes are declared already."""
    if sum(map(bool, (sparql, file, example))) != 1 or (values and not example):
        raise typer.BadParameter(_("Give one of: a query, --file, or --example with any --set."))
    if file:
        sparql = _decode_query(file.read())
    with Books(location) as books, show_progress() as report_progress:
        if example:
            sparql = books.graph.example(
                example, dict(assignment.partition("=")[::2] for assignment in values or ())
            ).sparql
        answer = books.graph.query(sparql, seconds, limit, report_progress)
    rows = [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
    print_rows(
        rows,
        output_format,
        {name: itemgetter(name) for name in answer.columns},
        empty=_("Nothing was found."),
        translate_headings=False,
    )
    if answer.truncated:
        warn(
            ngettext(
                "There is more than this row. --limit gives more.",
                "There are more than these {count} rows. --limit gives more.",
                len(rows),
            )
        )


@graph.command()
def examples(
    name: Annotated[str, typer.Argument(help="The example whose SPARQL to print.", show_default=False)] = "",
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the example queries, or print one to start from."""
    with Books(DEFAULT_BOOKS) as books:
        if name:
            print_line(books.graph.example(name).sparql.rstrip())
        else:
            print_rows(books.graph.examples(), output_format, _EXAMPLE_COLUMNS)


@graph.command()
def ontology() -> None:
    """Print the OWL ontology as Turtle."""
    with Books(DEFAULT_BOOKS) as books:
        print_line(books.graph.ontology().rstrip())


app.add_typer(graph, name="graph")


def _decode_query(content: bytes) -> str:
    """Decode a query file as editors and shells save it: in UTF-16, UTF-8 or Windows-1252."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
