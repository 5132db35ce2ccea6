"""The `kontier` command."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from kontier.cli.commands import Commands
from kontier.cli.output import warn
from kontier.domain.problems import KontierError

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"kontier {version('kontier')}")
        raise typer.Exit


@app.callback()
def _kontier(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Suggest the ledger account for each received invoice line, and show why.

    Start with `kontier demo`.
    """


def run() -> None:
    """Run the command line; a problem that the user can put right ends as a message and status 1."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin, on the core that ours work on
    gc.set_threshold(2_000_000)  # searching a large table's rows for cycles would take a third of the time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would pipe in the local code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="kontier")
    except KontierError as error:
        warn(error)
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter would search all objects for cycles on its way out
