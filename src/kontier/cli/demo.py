"""Commands for trying Kontier on a synthetic company."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kontier import Books
from kontier.cli.labels import value_label
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_line, show_progress
from kontier.domain.files import FileRole
from kontier.domain.imports import ImportReport
from kontier.domain.reconciliation import Status
from kontier.i18n.localizer import gettext as _

if TYPE_CHECKING:
    from kontier.demo.build import Demo

app = typer.Typer()

# Lines that show a closed account, a changed booking practice and an unknown supplier.
_EXAMPLE_DESCRIPTIONS = ("Toner", "Laserzuschnitt", "Patenschaft")


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(help="Where the files and books go.")] = Path("kontier-demo"),
) -> None:
    """Try Kontier on a synthetic German company.

    Writes the company's files and books into a folder, imports and reconciles them, shows suggestions with
    their reasons, and exports a DATEV batch. Overwrites nothing: a second run leaves the books alone.
    """
    from kontier.demo.build import BOOKS, make

    with show_progress() as report_progress:
        new_demo = make(folder, report_progress)
    print_line(_("Musterwerk is a synthetic company: every name and figure is invented.") + "\n")
    if new_demo:
        _show_summary(new_demo, folder)
    else:
        print_line(_("Its books are already in {folder}, and stay as you left them.", folder=folder))
    with Books(folder / BOOKS) as books:
        _show_suggestions(books, folder)
    print_line("\n" + _("Try next (README.txt explains the files):"))
    print_line(f'  cd "{folder}"' if " " in str(folder) else f"  cd {folder}")
    for command, purpose in _next_commands().items():
        print_line(f"  {command:36}# {purpose}")


def _next_commands() -> dict[str, str]:
    """The commands to try after the demo, each with its purpose."""
    return {
        "kontier serve": _("review the inbox in the browser"),
        "kontier suggest new": _("suggestions for four e-invoices"),
        "kontier explain new/xrechnung.xml": _("everything behind one line"),
        "kontier entries --state held": _("the invoices that need a closer look"),
        "kontier reconcile": _("what November's journal settles, and what not"),
        "kontier evaluate": _("how far the suggestions can be trusted"),
    }


def _show_summary(new_demo: Demo, folder: Path) -> None:
    from kontier.demo.build import EXPORT

    accounts, creditors = (
        _count_added(new_demo.master_data, role) for role in (FileRole.ACCOUNTS, FileRole.CREDITORS)
    )
    history = _count_added(new_demo.history, FileRole.HISTORY)
    print_line(
        _(
            "Imported    {lines} booked lines, {accounts} accounts and {creditors} creditors",
            lines=history,
            accounts=accounts,
            creditors=creditors,
        )
    )
    statuses = Counter(finding.status for finding in new_demo.reconciled.findings)
    print_line(
        _(
            "Reconciled  November's {invoices} e-invoices with a DATEV journal's totals",
            invoices=len(new_demo.reconciled.outcomes),
        )
    )
    counts = [f"{statuses[status]} {value_label(status)}" for status in Status]
    print_line("            " + _("lines: {counts}", counts=counts))
    received = _count_added(new_demo.inbox, FileRole.INVOICES)
    print_line(
        _(
            "Received    {files} files in December, with {lines} lines",
            files=len(new_demo.inbox.files),
            lines=received,
        )
    )
    if batch := new_demo.export.batch:
        print_line(
            _(
                "Exported    {invoices} invoices of its first days, whose lines were all sure, for DATEV",
                invoices=batch.invoices,
            )
        )
        print_line(f"            {folder / EXPORT / batch.name}")


def _count_added(report: ImportReport, role: FileRole) -> int:
    return sum(file.added for file in report.files if file.role is role)


def _show_suggestions(books: Books, folder: Path) -> None:
    from kontier.cli.suggestion_views import show_advice

    lines = [*books.suggestions.read(folder / "new").lines, *books.suggestions.open_lines()]
    first_matches = (
        next((line for line in lines if line.description.startswith(word)), None)
        for word in _EXAMPLE_DESCRIPTIONS
    )
    if examples := [line for line in first_matches if line]:
        print_line("\n" + _("Suggestions for some lines that have no account yet:") + "\n")
        show_advice(books, books.suggestions.for_lines(examples, top=2), OutputFormat.TABLE)
