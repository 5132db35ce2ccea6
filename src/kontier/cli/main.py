"""The `kontier` command."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from kontier.cli.commands import LazyCommandGroup
from kontier.cli.options import activate_language
from kontier.cli.output import warn
from kontier.domain.problems import KontierError, Problem
from kontier.i18n.languages import Interface, Language
from kontier.i18n.localizer import Localizer, activate

app = typer.Typer(
    cls=LazyCommandGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(requested: bool) -> None:
    if requested:
        from importlib.metadata import version

        typer.echo(f"kontier {version('kontier')}")
        raise typer.Exit


@app.callback()
def _kontier(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    language: Annotated[
        Language | None,
        typer.Option(
            case_sensitive=False,
            envvar="KONTIER_LANGUAGE",
            callback=activate_language,
            help="The language of the output. Default: KONTIER_LANGUAGE, else en.",
        ),
    ] = None,
) -> None:
    """Suggest the ledger account for each received invoice line, and show why.

    Start with `kontier demo`.
    """


def run() -> None:
    """Run the command line; a problem that the user can put right ends as a message and status 1."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would busy-wait on our cores
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or Typer has it search every installed package
    gc.set_threshold(2_000_000)  # searching a large table's rows for cycles would take a third of the time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would pipe in the local code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    activate(Localizer(interface=Interface.CLI))
    try:
        _run_and_flush()
    except KontierError as error:
        warn(error)
        sys.exit(1)
    except OSError as error:  # such as a full disk behind standard output, or a closed pipe on Windows
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
            reason = error.strerror or str(error)
            warn(Problem("cli.os_error", file=str(error.filename or ""), reason=reason))
        with suppress(OSError):
            sys.stdout.close()  # or the interpreter would try to write the rest
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter would search all objects for cycles on its way out


def _run_and_flush() -> None:
    try:
        app(prog_name="kontier")
    finally:
        sys.stdout.flush()
