"""The `kontier` command."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kontier.cli.output import warn
from kontier.domain.problems import KontierError

COMMAND_MODULES = (
    "demo",
    "imports",
    "read",
    "suggest",
    "review",
    "reconcile",
    "export",
    "serve",
    "ledger",
    "knowledge",
    "expert",
    "graph",
    "evaluate",
    "firm",
    "backup",
)


class _Commands(TyperGroup):
    """Loads the modules in order, and only as far as the command that is asked for."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._waiting = list(COMMAND_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        while self._waiting and cmd_name not in self.commands:
            self._load_next()
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        while self._waiting:
            self._load_next()
        return list(self.commands)

    def _load_next(self) -> None:
        holder = typer.Typer(rich_markup_mode=None)
        holder.add_typer(import_module(f"kontier.cli.{self._waiting.pop(0)}").app)
        self.commands.update(typer.main.get_group(holder).commands)


app = typer.Typer(
    cls=_Commands,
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
