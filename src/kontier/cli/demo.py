"""Commands: the demo."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kontier import Books
from kontier.cli.options import Format
from kontier.cli.output import progress, say
from kontier.domain.files import FileRole
from kontier.domain.imports import ImportReport
from kontier.domain.reconciliation import Status

if TYPE_CHECKING:
    from kontier.demo.build import Demo

app = typer.Typer()

_SHOWN = ("Toner", "Laserzuschnitt", "Patenschaft")  # a closed account, a changed practice, a stranger
_NEXT = {
    "kontier serve": "review the inbox in the browser",
    "kontier suggest new": "suggestions for four e-invoices",
    "kontier explain new/xrechnung.xml": "everything behind one line",
    "kontier reconcile": "what November's journal settles, and what not",
    "kontier evaluate": "how far the suggestions can be trusted",
}


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(help="Where the files and books go.")] = Path("kontier-demo"),
) -> None:
    """Try Kontier on a synthetic German company.

    Writes the company's files and books into a folder, imports and reconciles them, shows suggestions with
    their reasons, and exports a DATEV batch. Overwrites nothing: a second run leaves the books alone.
    """
    from kontier.demo.build import BOOKS, make

    with progress() as step:
        made = make(folder, step)
    say("Musterwerk is a synthetic company: every name and figure is invented.\n")
    if made:
        _tell(made, folder)
    else:
        say(f"Its books are already in {folder}, and stay as you left them.")
    with Books(folder / BOOKS) as books:
        _show_suggestions(books, folder)
    say("\nTry next (README.txt explains the files):")
    say(f'  cd "{folder}"' if " " in str(folder) else f"  cd {folder}")
    for command, purpose in _NEXT.items():
        say(f"  {command:36}# {purpose}")


def _tell(made: Demo, folder: Path) -> None:
    from kontier.demo.build import EXPORT

    accounts, creditors = (_added(made.master_data, role) for role in (FileRole.ACCOUNTS, FileRole.CREDITORS))
    history = _added(made.history, FileRole.HISTORY)
    say(f"Imported    {history:,} booked lines, {accounts} accounts and {creditors} creditors")
    statuses = Counter(finding.status for finding in made.reconciled.findings)
    say(f"Reconciled  November's {len(made.reconciled.outcomes)} e-invoices with a DATEV journal's totals")
    say(f"            lines: {', '.join(f'{statuses[status]} {status}' for status in Status)}")
    received = _added(made.inbox, FileRole.INVOICES)
    say(f"Received    {len(made.inbox.files)} files in December, with {received} lines")
    if batch := made.export.batch:
        say(f"Exported    {batch.invoices} invoices of its first days, whose lines were all sure, for DATEV")
        say(f"            {folder / EXPORT / batch.name}")


def _added(report: ImportReport, role: FileRole) -> int:
    return sum(file.added for file in report.files if file.role is role)


def _show_suggestions(books: Books, folder: Path) -> None:
    from kontier.cli.advice import show_advice

    lines = [*books.suggestions.read(folder / "new").lines, *books.suggestions.open_lines()]
    firsts = (next((line for line in lines if line.description.startswith(word)), None) for word in _SHOWN)
    if shown := [line for line in firsts if line]:
        say("\nSuggestions for some lines that have no account yet:\n")
        show_advice(books, books.suggestions.for_lines(shown, top=2), Format.TABLE)
