"""Commands: the books as RDF."""

import sys
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.listing import ReplaceOption
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, show, warn
from kontier.domain.graph import DEFAULT_ROWS, DEFAULT_SECONDS, ExampleQuery, GraphFormat

app = typer.Typer()
graph = typer.Typer(no_args_is_help=True, help="Export the books as RDF, and query them with SPARQL.")

_EXAMPLE: dict[str, Callable[[ExampleQuery], object]] = {
    "example": lambda each: each.name,
    "question": lambda each: each.question,
    "parameters": lambda each: " ".join(f"{name}={value}" for name, value in each.parameters.items()),
}


@graph.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="The file to write; standard output if none.")] = None,
    form: Annotated[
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
            sys.stdout.buffer.writelines(books.graph.stream(form or GraphFormat.TURTLE))
            return
        with progress() as report:
            books.graph.export(file, form, replace=replace, progress=report)
    say(f"Wrote {file}.")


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
    form: FormatOption = Format.TABLE,
) -> None:
    """Answer a SPARQL query. It can only read, and calls no other machine. Prefixes are declared already."""
    if sum(map(bool, (sparql, file, example))) != 1 or (values and not example):
        raise typer.BadParameter("Give one of: a query, --file, or --example with any --set.")
    if file:
        from kontier.formats.tables.grid import decode

        sparql = decode(file.read())
    with Books(location) as books, progress() as report:
        if example:
            sparql = books.graph.example(
                example, dict(each.partition("=")[::2] for each in values or ())
            ).sparql
        answer = books.graph.query(sparql, seconds, limit, report)
    rows = [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
    show(rows, form, {name: itemgetter(name) for name in answer.columns}, empty="Nothing was found.")
    if answer.truncated:
        warn(f"There are more than these {len(rows):,} rows. --limit gives more.")


@graph.command()
def examples(
    name: Annotated[str, typer.Argument(help="The example whose SPARQL to print.", show_default=False)] = "",
    form: FormatOption = Format.TABLE,
) -> None:
    """List the example queries, or print one to start from."""
    with Books(DEFAULT_BOOKS) as books:
        if name:
            say(books.graph.example(name).sparql.rstrip())
        else:
            show(books.graph.examples(), form, _EXAMPLE)


@graph.command()
def ontology() -> None:
    """Print the OWL ontology as Turtle."""
    with Books(DEFAULT_BOOKS) as books:
        say(books.graph.ontology().rstrip())


app.add_typer(graph, name="graph")
