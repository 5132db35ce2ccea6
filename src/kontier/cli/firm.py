"""The commands under `kontier firm`, which do the same work for many clients."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, TypeVar

import typer

import kontier
from kontier.cli.evaluate import NewestOption, QuickOption, WorkersOption
from kontier.cli.options import FormatOption, OutputFormat
from kontier.cli.output import print_json_lines, print_rows, show_progress, warn
from kontier.cli.suggest import TopOption
from kontier.domain.evaluation import FULL_LINES
from kontier.domain.firm import ClientResult
from kontier.domain.reconciliation import Cause, Solver, Status

T = TypeVar("T")

app = typer.Typer()
firm = typer.Typer(
    no_args_is_help=True,
    help="""Reconcile, evaluate or suggest for many clients, on all cores or on a Dask cluster.

    Tables and CSV have a row per client, and JSON lines each client's whole result. Ends with status 1 if any
    client failed, after working on the others.
    """,
)
app.add_typer(firm, name="firm")

PlacesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="BOOKS...",
        help="Folders of .kontier files, single files, or PostgreSQL URLs (all clients, unless ?client=).",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        envvar="KONTIER_SCHEDULER",
        help="A Dask scheduler's address. Its cluster can read the clients' books.",
    ),
]


@firm.command()
def reconcile(
    places: PlacesArgument,
    solver: Annotated[
        Solver, typer.Option(case_sensitive=False, help="`astar` is the paper's method.")
    ] = Solver.DEFAULT,
    scheduler: SchedulerOption = None,
    workers: WorkersOption = None,
    form: FormatOption = OutputFormat.TABLE,
) -> None:
    """Reconcile each client's invoices with its journal, and count the lines of those it books."""
    with show_progress() as report_progress:
        results = kontier.Firm(*places, scheduler=scheduler, workers=workers).reconcile(
            solver, report_progress
        )

    def count_lines_with(status: Status) -> Callable[[Any], object]:
        return lambda report: sum(
            finding.status is status
            for outcome in report.outcomes
            if outcome.cause is not Cause.NO_ENTRY
            for finding in outcome.findings
        )

    _show_results(results, form, {status.value: count_lines_with(status) for status in Status})


@firm.command()
def evaluate(
    places: PlacesArgument,
    quick: QuickOption = False,
    newest: NewestOption = FULL_LINES,
    scheduler: SchedulerOption = None,
    workers: WorkersOption = None,
    form: FormatOption = OutputFormat.TABLE,
) -> None:
    """Measure how good each client's suggestions are. The table shows the replay's figures."""
    with show_progress() as report_progress:
        clients = kontier.Firm(*places, scheduler=scheduler, workers=workers)
        results = clients.evaluate(quick=quick, newest=newest, progress=report_progress)
    columns: dict[str, Callable[[Any], object]] = {
        "booked": lambda report: report.available,
        "replayed": lambda report: report.replay.overall.lines,
        "hits@1": lambda report: report.replay.overall.hits_at_1,
        "hits@3": lambda report: report.replay.overall.hits_at_3,
        "sure": lambda report: report.replay.overall.sure,
        "sure right": lambda report: report.replay.overall.sure_right,
    }
    _show_results(results, form, columns)


@firm.command()
def suggest(
    places: PlacesArgument,
    top: TopOption = 3,
    scheduler: SchedulerOption = None,
    workers: WorkersOption = None,
    form: FormatOption = OutputFormat.TABLE,
) -> None:
    """Rank accounts for each client's open lines, and count those left to review. Stores nothing."""
    with show_progress() as report_progress:
        results = kontier.Firm(*places, scheduler=scheduler, workers=workers).suggest(top, report_progress)
    columns: dict[str, Callable[[Any], object]] = {
        "open": len,
        "sure": lambda all_advice: sum(advice.sure for advice in all_advice),
        "to review": lambda all_advice: sum(not advice.sure for advice in all_advice),
        "unfamiliar": lambda all_advice: sum(advice.unfamiliar for advice in all_advice),
    }
    _show_results(results, form, columns)


def _show_results(
    results: Sequence[ClientResult[T]], form: OutputFormat, columns: Mapping[str, Callable[[Any], object]]
) -> None:
    """Print a row or JSON line per client, then the failures, and end with status 1 if there are any."""
    if form is OutputFormat.JSONL:
        print_json_lines(results)
    else:

        def blank_on_failure(read: Callable[[Any], object]) -> Callable[[ClientResult[T]], object]:
            return lambda outcome: None if outcome.problem else read(outcome.result)

        cells = {name: blank_on_failure(read) for name, read in columns.items()}
        print_rows(results, form, {"client": lambda outcome: outcome.client, **cells})
    failed = [outcome for outcome in results if outcome.problem]
    for outcome in failed:
        warn(f"{outcome.client}: {outcome.problem}")
    if failed:
        raise typer.Exit(1)
