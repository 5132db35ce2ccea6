"""The list of commands. Each one's module loads only when it is run, and none for `kontier --help`."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "demo": {"demo": "Try Kontier on a synthetic German company."},
    "imports": {
        "import": "Bring history, invoices, a journal or master data into the books.",
        "imports": "List past imports and undo them.",
    },
    "unreadable": {"unreadable": "List the files that could not be read, and deal with them."},
    "read": {"read": "Show the invoices in files, as an import would see them."},
    "suggest": {
        "suggest": "Rank accounts for each invoice line, with reasons.",
        "explain": "Show everything behind one line's suggestions.",
        "precision": "Show or set how many in a hundred sure lines must be right.",
    },
    "review": {
        "decide": "Accept or correct a line's account.",
        "review": "Work through the open lines, undo, and read the trail.",
        "lines": "Find stored lines and their invoices, and type invoices in.",
    },
    "entries": {"entries": "Show what each document posts, and settle what holds it back."},
    "matches": {"matches": "Say which files and ledger entries are one document."},
    "reconcile": {"reconcile": "Work out each line's account from the journal's totals."},
    "export": {
        "export": "Write the confirmed invoices as DATEV, Excel or CSV.",
        "exports": "List past exports, write them again or withdraw them.",
    },
    "serve": {
        "serve": "Start the workbench and the HTTP API.",
        "users": "Named users, who sign in to `kontier serve`.",
    },
    "client": {"client": "Show and correct the client's profile."},
    "master_data": {
        "accounts": "Keep the chart of accounts.",
        "suppliers": "Look up suppliers, and merge their spellings.",
    },
    "knowledge": {
        "topics": "List, block or add the words and phrases that connect lines.",
        "rules": "List and export the rules learned from the history.",
    },
    "expert": {"expert": "Keep your own rules, which win over what was learned."},
    "graph": {"graph": "Export the books as RDF, and query them with SPARQL."},
    "evaluate": {
        "evaluate": "Measure how good the suggestions are on these books.",
        "audit": "List booked lines that disagree with the rest of the history.",
    },
    "firm": {"firm": "Reconcile, evaluate or suggest for many clients at once."},
    "clients": {"clients": "List, create, rename and delete clients."},
    "backup": {
        "backup": "Copy the books, even while others work on them.",
        "restore": "Make the books a copy of a backup.",
        "move": "Move the books to another file, or to or from PostgreSQL.",
    },
}
"""By module: each command, with its line in `kontier --help`."""


def load_commands(module: str) -> dict[str, Any]:
    """The commands that a module defines, by name."""
    parent = typer.Typer(rich_markup_mode=None)
    parent.add_typer(import_module(f"kontier.cli.{module}").app)
    return dict(typer.main.get_group(parent).commands)


class LazyCommandGroup(TyperGroup):
    """The group of all `COMMANDS`, which imports a command's module only when it is needed."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for summaries in COMMANDS.values() for name in summaries]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # An unknown name loads them all, so that Typer can say which was meant.
        for module in [module for module, summaries in COMMANDS.items() if cmd_name in summaries] or COMMANDS:
            self.commands.update(load_commands(module))
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([row for summaries in COMMANDS.values() for row in summaries.items()])
