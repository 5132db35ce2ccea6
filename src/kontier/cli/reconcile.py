"""Commands for recovering line accounts from the journal's totals."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from decimal import Decimal
from operator import attrgetter, itemgetter
from typing import Annotated, Any

import typer

from kontier import Books
from kontier.cli.labels import value_label
from kontier.cli.listing import LimitOption, lines_phrase, warn_if_truncated
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, show_progress, warn
from kontier.cli.typed_options import LineArgument, RevisionOption, UserOption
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
from kontier.i18n.localizer import active_localizer, ngettext, pgettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.reconciliation import verdict

app = typer.Typer()
reconcile = typer.Typer()
app.add_typer(reconcile, name="reconcile")


_LINE_RESULT_FIELDS = ("invoice", "line", "id", "account", "probability", "status", "pinned")
_DOCUMENT_FIELDS = ("id", "number", "date", "supplier", "amount", "currency")


@reconcile.callback(invoke_without_command=True)
def run(
    context: typer.Context,
    solver: Annotated[
        Solver, typer.Option(case_sensitive=False, help="`astar` is the paper's method, for comparison.")
    ] = Solver.DEFAULT,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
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
            raise typer.BadParameter(
                _("Put the options after `{command}`.", command=context.invoked_subcommand)
            )
        return
    with Books(location) as books, show_progress() as report_progress:
        report = books.reconciliation.run(solver, report_progress)
    if output_format is not OutputFormat.TABLE:
        language = active_localizer().language
        rows: list[dict[str, Any]] = [
            {name: getattr(finding, name) for name in _LINE_RESULT_FIELDS}
            | {"reading": outcome.reading, "cause": outcome.cause, "difference": outcome.difference}
            for outcome in report.outcomes
            for finding in outcome.findings
        ]
        columns = {name: itemgetter(name) for name in (*_LINE_RESULT_FIELDS, "difference")}
        print_rows(
            rows,
            output_format,
            columns | {"remark": lambda row: verdict(row["reading"], row["cause"], language)},
        )
    for line in _summary_lines(report):
        (print_line if output_format is OutputFormat.TABLE else warn)(line)


@reconcile.command()
def invoices(
    status: Annotated[
        Status | None, typer.Option(case_sensitive=False, help="Only those with this status.")
    ] = None,
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the reconciled invoices with their reading or cause, the least settled first."""
    with Books(location) as books:
        page = books.reconciliation.invoices(status, limit=limit or None)
    language = active_localizer().language
    columns: dict[str, Callable[[InvoiceSummary], object]] = {
        **{name: attrgetter(f"invoice.{name}") for name in _DOCUMENT_FIELDS},
        "status": attrgetter("status"),
        "open lines": attrgetter("open_lines"),
        "difference": attrgetter("difference"),
        "remark": lambda summary: verdict(summary.reading, summary.cause, language),
    }
    print_rows(
        page.items,
        output_format,
        columns,
        _("No reconciled invoice is of that kind. `kontier reconcile` makes a run."),
    )
    warn_if_truncated(page, _invoices_phrase(page.total))


@reconcile.command("show")
def show_invoice(
    invoice_id: Annotated[int, typer.Argument(metavar="INVOICE", help="The invoice's id, as lists show it.")],
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show an invoice's lines beside its journal totals."""
    with Books(location) as books:
        _show_invoice_state(books.reconciliation.invoice(invoice_id), output_format)


@reconcile.command()
def questions(
    limit: LimitOption = 20,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the ambiguous lines, in order of how many lines one answer would settle."""
    with Books(location) as books:
        page = books.reconciliation.questions(limit=limit or None)
    columns: dict[str, Callable[[Question], object]] = {
        **{
            name: attrgetter(f"line.{name}")
            for name in ("id", "invoice", "supplier", "description", "amount")
        },
        "accounts": lambda question: _format_probabilities(question.chances),
        "settles": lambda question: Decimal(f"{question.settles:.1f}"),
    }
    print_rows(page.items, output_format, columns, _("No line is waiting for an answer."))
    warn_if_truncated(page, lines_phrase(page.total))


@reconcile.command()
def answer(
    line_id: LineArgument,
    account: Annotated[str, typer.Argument(help="One of the accounts in the invoice's journal entry.")],
    revision: RevisionOption = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Pin a line to an account, and solve the rest of its invoice again."""
    with Books(location) as books:
        _show_invoice_state(
            books.reconciliation.answer(line_id, account, revision=revision, user=user).state, output_format
        )


@reconcile.command()
def unlinked(
    limit: LimitOption = 50,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the invoices without a journal entry, and the entries without an invoice."""
    with Books(location) as books:
        pages = {
            "invoice": books.reconciliation.invoices_without_entry(limit=limit or None),
            "entry": books.reconciliation.entries_without_invoice(limit=limit or None),
        }
    rows = [{"kind": kind, **asdict(document)} for kind, page in pages.items() for document in page.items]
    columns: dict[str, Callable[[Any], object]] = {
        name: itemgetter(name) for name in ("kind", *_DOCUMENT_FIELDS)
    }
    columns["kind"] = _document_kind_label
    print_rows(rows, output_format, columns, _("Every invoice has its entry, and every entry its invoice."))
    warn_if_truncated(pages["invoice"], _invoices_phrase(pages["invoice"].total))
    warn_if_truncated(pages["entry"], ngettext("{count} entry", "{count} entries", pages["entry"].total))


def _invoices_phrase(count: int) -> str:
    return ngettext("{count} invoice", "{count} invoices", count)


def _document_kind_label(row: Mapping[str, object]) -> str:
    if row["kind"] == "invoice":
        return pgettext("value", "invoice")
    return pgettext("value", "entry")


def _summary_lines(report: ReconciliationReport) -> Iterator[str]:
    number = active_localizer().number
    linked = [outcome for outcome in report.outcomes if outcome.cause is not Cause.NO_ENTRY]
    counts = Counter(finding.status for outcome in linked for finding in outcome.findings)
    if linked:
        statuses = ", ".join(f"{number(counts[status])} {value_label(status)}" for status in Status)
        yield _(
            "Invoices with a journal entry: {invoices}. Their lines: {statuses}.",
            invoices=len(linked),
            statuses=statuses,
        )
    else:
        yield _("No invoice has a journal entry. Import both; a table of totals takes `--as journal`.")
    remarks = Counter(
        verdict(outcome.reading, outcome.cause, active_localizer().language, brief=True)
        for outcome in linked
        if outcome.reading != AmountInterpretation()
    )
    yield from (f"  {number(count)} × {remark}" for remark, count in remarks.most_common())
    if counts[Status.AMBIGUOUS]:
        yield _("`kontier reconcile questions` lists the ambiguous lines, the most useful answer first.")
    if counts[Status.UNMATCHED]:
        yield _("`kontier reconcile invoices` lists the unmatched invoices with their differences.")
    if (unbooked := len(report.outcomes) - len(linked)) or report.entries_without_invoice:
        yield (
            _(
                "Open invoices without an entry: {invoices}. Entries without an invoice: {entries}. "
                "`kontier reconcile unlinked` lists them.",
                invoices=unbooked,
                entries=report.entries_without_invoice,
            )
        )


def _show_invoice_state(state: InvoiceState, output_format: OutputFormat) -> None:
    if output_format is OutputFormat.JSONL:
        print_json_lines([state])
        return
    invoice, outcome = state.invoice, state.outcome
    rows = zip(state.lines, state.amounts, outcome.findings, strict=True)
    columns: dict[str, Callable[[tuple[Line, Decimal, LineResult]], object]] = {
        "id": lambda row: row[0].id,
        "description": lambda row: row[0].description,
        "amount": itemgetter(1),
        "status": lambda row: pgettext("state", "decided") if row[2].pinned else row[2].status,
        "account": lambda row: _format_probabilities(row[2].chances) or row[2].account or row[0].account,
    }
    if output_format is OutputFormat.TABLE:
        remark = verdict(outcome.reading, outcome.cause, active_localizer().language)
        print_line(f"{invoice.number}, {invoice.supplier}: {remark}\n")
    print_rows(rows, output_format, columns)
    if output_format is OutputFormat.TABLE:
        print_line()
        print_rows(
            state.totals,
            output_format,
            {name: attrgetter(name) for name in ("account", "name", "total", "assigned", "difference")},
        )


def _format_probabilities(probabilities: Mapping[str, float]) -> str:
    return ", ".join(
        f"{account} ({active_localizer().percent(probability)})"
        for account, probability in list(probabilities.items())[:3]
        if probability >= 0.01
    )
