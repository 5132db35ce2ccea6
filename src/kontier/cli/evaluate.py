"""Commands for evaluating and auditing."""

from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, LanguageOption, OutputFormat
from kontier.cli.output import show_progress, warn
from kontier.cli.typed_options import UserOption
from kontier.domain.audit import AUDITED_LINES, SUSPICION
from kontier.domain.evaluation import FULL_LINES
from kontier.i18n.localizer import active_localizer
from kontier.i18n.localizer import gettext as _

app = typer.Typer()

QuickOption = Annotated[
    bool, typer.Option("--quick", help="Only replay the newest lines with the default method: a few seconds.")
]
NewestOption = Annotated[int, typer.Option(min=0, help="Take only this many of the newest lines; 0 for all.")]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=60, help="How many processes to use. By default one per core.")
]


@app.command()
def evaluate(
    quick: QuickOption = False,
    html: Annotated[
        Path | None, typer.Option(help="Also write the report, with charts, to this file.")
    ] = None,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Also test six classifiers on learning from journal totals.")
    ] = False,
    save_weights: Annotated[
        bool, typer.Option("--save-weights", help="Keep the newest run's case weights for `--method cases`.")
    ] = False,
    newest: NewestOption = FULL_LINES,
    workers: WorkersOption = None,
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Measure how good the suggestions are on these books, in time order.

    Replays the newer half of the history day by day, and compares every method and enrichment level
    in eight runs.
    """
    from kontier.cli.evaluation_views import show_report

    if quick and save_weights:
        raise typer.BadParameter(_("--quick searches no case weights. Leave it out to save them."))
    if html and not (html.suffix.lower() in (".html", ".htm") and html.parent.is_dir()):
        raise typer.BadParameter(
            _("Name a file that ends in .html, in a folder that exists."), param_hint="--html"
        )
    with Books(location) as books:
        with show_progress() as report_progress:
            report = books.evaluation.run(
                quick=quick, ablation=ablation, newest=newest, workers=workers, progress=report_progress
            )
        show_report(report, output_format)
        if save_weights and report.comparison:
            books.evaluation.save_case_weights(report.comparison.case_weights)
            warn(_("The case weights are saved."))
        if html:
            books.evaluation.export(report, html, active_localizer().language, replace=True)
            warn(_("The report is in {file}.", file=html))


@app.command()
def audit(
    suspicion: Annotated[
        float, typer.Option(min=0.1, max=1, help="List lines from this suspicion up. Higher gives fewer.")
    ] = SUSPICION,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, help="List at most this many; 0 for all. By default 20 in a table, otherwise all."
        ),
    ] = None,
    confirm: Annotated[
        list[int] | None,
        typer.Option(
            metavar="LINE", help="Only note that this line is booked rightly, so that audits skip it."
        ),
    ] = None,
    user: UserOption = "",
    newest: NewestOption = AUDITED_LINES,
    workers: WorkersOption = None,
    language: LanguageOption = None,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List booked lines that disagree strongly with the rest of the history, with the evidence."""
    from kontier.cli.evaluation_views import show_audit

    with Books(location) as books:
        if confirm:
            books.evaluation.confirm(confirm, user=user)
            warn(_("Lines confirmed: {count}.", count=len(set(confirm))))
            return
        with show_progress() as report_progress:
            result = books.evaluation.audit(
                newest=newest, suspicion=suspicion, workers=workers, progress=report_progress
            )
    show_audit(result, output_format, limit)
