"""Commands: recovering line accounts from the journal's totals."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from decimal import Decimal
from operator import attrgetter, itemgetter
from typing import Annotated, Any

import typer

from kontier import Books
from kontier.cli.listing import LimitOption, tell_rest
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, show, show_json, warn
from kontier.cli.typed import LineArgument, RevisionOption, UserOption
from kontier.domain.lines import Line
from kontier.domain.reconciliation import (
    AmountInterpretation,
    Cause,
    InvoiceState,
    InvoiceSummary,
    LineResult,
    Question,
    ReconciliationReport,
    Solver,
    Status,
)
from kontier.wording.reconciliation import verdict

app = typer.Typer()
reconcile = typer.Typer()
app.add_typer(reconcile, name="reconcile")


_FIELDS = ("invoice", "line", "id", "account", "probability", "status", "pinned")
_DOCUMENT = ("id", "number", "date", "supplier", "amount")


@reconcile.callback(invoke_without_command=True)
def run(
    context: typer.Context,
    solver: Annotated[
        Solver, typer.Option(case_sensitive=False, help="`astar` is the paper's method, for comparison.")
    ] = Solver.DEFAULT,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Work out each invoice line's account from the journal's totals, and learn from it.

    Import invoices and their journal first, in any order. Certain and likely lines are booked.
    CSV and JSON lines list every line; the commands below show what is left.
    """
    if context.invoked_subcommand:
        if any(
            (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
            for name in context.params
        ):
            raise typer.BadParameter(f"Put the options after `{context.invoked_subcommand}`.")
        return
    with Books(location) as books, progress() as report:
        found = books.reconciliation.run(solver, report)
    if form is not Format.TABLE:
        rows: list[dict[str, Any]] = [
            {name: getattr(finding, name) for name in _FIELDS}
            | {"reading": outcome.reading, "cause": outcome.cause, "difference": outcome.difference}
            for outcome in found.outcomes
            for finding in outcome.findings
        ]
        columns = {name: itemgetter(name) for name in (*_FIELDS, "difference")}
        show(rows, form, columns | {"remark": lambda row: verdict(row["reading"], row["cause"])})
    for line in _summary(found):
        (say if form is Format.TABLE else warn)(line)


@reconcile.command()
def invoices(
    status: Annotated[
        Status | None, typer.Option(case_sensitive=False, help="Only those with this status.")
    ] = None,
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the reconciled invoices with their reading or cause, the least settled first."""
    with Books(location) as books:
        page = books.reconciliation.invoices(status, limit=limit or None)
    columns: dict[str, Callable[[InvoiceSummary], object]] = {
        **{name: attrgetter(f"invoice.{name}") for name in _DOCUMENT},
        "status": attrgetter("status"),
        "open lines": attrgetter("open_lines"),
        "difference": attrgetter("difference"),
        "remark": lambda each: verdict(each.reading, each.cause),
    }
    show(page.items, form, columns, "No reconciled invoice is of that kind. `kontier reconcile` makes a run.")
    tell_rest(page, "invoices")


@reconcile.command("show")
def show_invoice(
    invoice_id: Annotated[int, typer.Argument(metavar="INVOICE", help="The invoice's id, as lists show it.")],
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show an invoice's lines beside its journal totals."""
    with Books(location) as books:
        _show_state(books.reconciliation.invoice(invoice_id), form)


@reconcile.command()
def questions(
    limit: LimitOption = 20, location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE
) -> None:
    """List the ambiguous lines, in order of how many lines one answer would settle."""
    with Books(location) as books:
        page = books.reconciliation.questions(limit=limit or None)
    columns: dict[str, Callable[[Question], object]] = {
        **{
            name: attrgetter(f"line.{name}")
            for name in ("id", "invoice", "supplier", "description", "amount")
        },
        "accounts": lambda each: _chances(each.chances),
        "settles": lambda each: Decimal(f"{each.settles:.1f}"),
    }
    show(page.items, form, columns, "No line is waiting for an answer.")
    tell_rest(page, "lines")


@reconcile.command()
def answer(
    line_id: LineArgument,
    account: Annotated[str, typer.Argument(help="One of the accounts in the invoice's journal entry.")],
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Pin a line to an account, and solve the rest of its invoice again."""
    with Books(location) as books:
        _show_state(books.reconciliation.answer(line_id, account, revision=revision, user=user).state, form)


@reconcile.command()
def unlinked(
    limit: LimitOption = 50, location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE
) -> None:
    """List the invoices without a journal entry, and the entries without an invoice."""
    with Books(location) as books:
        pages = {
            "invoice": books.reconciliation.invoices_without_entry(limit=limit or None),
            "entry": books.reconciliation.entries_without_invoice(limit=limit or None),
        }
    rows = [{"kind": kind, **asdict(each)} for kind, page in pages.items() for each in page.items]
    columns = {name: itemgetter(name) for name in ("kind", *_DOCUMENT)}
    show(rows, form, columns, "Every invoice has its entry, and every entry its invoice.")
    tell_rest(pages["invoice"], "invoices")
    tell_rest(pages["entry"], "entries")


def _summary(report: ReconciliationReport) -> Iterator[str]:
    linked = [each for each in report.outcomes if each.cause is not Cause.NO_ENTRY]
    counts = Counter(finding.status for each in linked for finding in each.findings)
    if linked:
        statuses = ", ".join(f"{counts[status]:,} {status}" for status in Status)
        yield f"Invoices with a journal entry: {len(linked):,}. Their lines: {statuses}."
    else:
        yield "No invoice has a journal entry. Import both; a table of totals takes `--as journal`."
    remarks = Counter(
        verdict(each.reading, each.cause, brief=True)
        for each in linked
        if each.reading != AmountInterpretation()
    )
    yield from (f"  {count:,} × {remark}" for remark, count in remarks.most_common())
    if counts[Status.AMBIGUOUS]:
        yield "`kontier reconcile questions` lists the ambiguous lines, the most useful answer first."
    if counts[Status.UNMATCHED]:
        yield "`kontier reconcile invoices` lists the unmatched invoices with their differences."
    if (unbooked := len(report.outcomes) - len(linked)) or report.entries_without_invoice:
        yield (
            f"Open invoices without an entry: {unbooked:,}. Entries without an invoice: "
            f"{report.entries_without_invoice:,}. `kontier reconcile unlinked` lists them."
        )


def _show_state(state: InvoiceState, form: Format) -> None:
    if form is Format.JSONL:
        show_json([state])
        return
    head, outcome = state.invoice, state.outcome
    rows = zip(state.lines, state.amounts, outcome.findings, strict=True)
    columns: dict[str, Callable[[tuple[Line, Decimal, LineResult]], object]] = {
        "id": lambda row: row[0].id,
        "description": lambda row: row[0].description,
        "amount": itemgetter(1),
        "status": lambda row: "decided" if row[2].pinned else row[2].status,
        "account": lambda row: _chances(row[2].chances) or row[2].account or row[0].account,
    }
    if form is Format.TABLE:
        say(f"{head.number}, {head.supplier}: {verdict(outcome.reading, outcome.cause)}\n")
    show(rows, form, columns)
    if form is Format.TABLE:
        say()
        show(
            state.totals,
            form,
            {name: attrgetter(name) for name in ("account", "name", "total", "assigned", "difference")},
        )


def _chances(chances: Mapping[str, float]) -> str:
    return ", ".join(
        f"{account} ({chance:.0%})" for account, chance in list(chances.items())[:3] if chance >= 0.01
    )
