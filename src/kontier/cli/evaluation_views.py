"""Prints evaluations and audits."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from operator import attrgetter, itemgetter

from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, warn
from kontier.cli.suggestion_views import format_posting
from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.evaluation import RANKS, EvaluationReport
from kontier.i18n.languages import Language
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _
from kontier.report import tables
from kontier.report.findings import reasons
from kontier.report.localizer import ReportLocalizer
from kontier.report.summary import introduction
from kontier.report.tables import ReportTable, account_label

_MAX_ACCOUNTS_SHOWN = 10
_DEFAULT_FINDINGS_SHOWN = 20
_WIDE_TERMINAL_COLUMNS = 110


def show_report(report: EvaluationReport, output_format: OutputFormat) -> None:
    """Print the tables, all of the report as one line of JSON, or one CSV row per figure."""
    localizer = ReportLocalizer(active_localizer().language)
    if output_format is OutputFormat.TABLE:
        print_line(f"{tables.scope(report, localizer)}.")
        _show_paragraph(introduction(localizer, report.replay.overall.lines, report.replay.steps))
        for table in _report_tables(report, localizer):
            _show_table(table)
    elif output_format is OutputFormat.JSONL:
        print_json_lines([report])
    else:
        headings = "table", "row", "figure", "value"
        print_rows(
            _figure_rows(report),
            output_format,
            {name: itemgetter(index) for index, name in enumerate(headings)},
        )
    if report.lines < report.available:
        warn(
            _(
                "Only the newest {lines} of {available} lines count. --newest 0 takes all.",
                lines=report.lines,
                available=report.available,
            )
        )


def show_audit(audit: Audit, output_format: OutputFormat, limit: int | None) -> None:
    """Print the findings with their evidence, and how many there are."""
    language = active_localizer().language
    shown = audit.findings[
        : (_DEFAULT_FINDINGS_SHOWN if limit is None and output_format is OutputFormat.TABLE else limit)
        or None
    ]
    if output_format is OutputFormat.TABLE:
        for finding in shown:
            print_line("\n".join(_finding_lines(finding, audit, language)))
    else:
        fields = "id", "date", "invoice", "position", "supplier", "description", "amount", "account"
        columns: dict[str, Callable[[AuditFinding], object]] = {
            **{name: attrgetter(f"line.{name}") for name in fields},
            "suggested": attrgetter("account"),
            "suspicion": attrgetter("suspicion"),
            "reason": lambda finding: ". ".join(
                sentence for sentence, _case in reasons(finding, audit, language)
            ),
        }
        print_rows(shown, output_format, columns)
    print_summary = print_line if output_format is OutputFormat.TABLE else warn
    rest = (
        " " + _("(the newest of {available}; --newest 0 checks all)", available=audit.available)
        if audit.checked < audit.available
        else ""
    )
    print_summary(
        _(
            "Lines checked: {lines}{scope}. Findings: {findings}.",
            lines=audit.checked,
            scope=rest,
            findings=len(audit.findings),
        )
    )
    if len(shown) < len(audit.findings):
        print_summary(
            ngettext(
                "This is the strongest; --limit 0 lists all.",
                "These are the strongest {count}; --limit 0 lists all.",
                len(shown),
            )
        )
    if shown and output_format is OutputFormat.TABLE:
        print_line(_("`kontier audit --confirm LINE` keeps a line that is right out of later audits."))


def _report_tables(report: EvaluationReport, localizer: ReportLocalizer) -> Iterator[ReportTable]:
    yield tables.suppliers(report.replay, localizer)
    accounts = tables.accounts(report.replay, localizer)
    yield replace(accounts, rows=accounts.rows[:_MAX_ACCOUNTS_SHOWN])
    if report.comparison:
        yield from (
            build_table(report.comparison, localizer)
            for build_table in (tables.methods, tables.shuffled, tables.runs)
        )
    if report.ablation:
        yield tables.ablation(report.ablation, localizer)


def _show_table(table: ReportTable) -> None:
    print_line(f"\n{table.title}")
    _show_paragraph(table.note)
    if sys.stdout.isatty() and shutil.get_terminal_size().columns < _WIDE_TERMINAL_COLUMNS:
        stacked = (
            replace(row, cells=tuple(cell.replace(" ±", "\n±") for cell in row.cells)) for row in table.rows
        )
        table = replace(table, rows=tuple(stacked))
    widths = [
        max((len(row.cells[column].partition("\n")[0]) for row in table.rows), default=0)
        for column in range(len(table.headings))
    ]
    groups: list[tuple[str, list[list[str]]]] = []
    for row in table.rows:
        if row.group or not groups:
            groups.append((row.group, []))
        cells = enumerate(row.cells)
        groups[-1][1].append(
            [cell if column < table.labels else cell.rjust(widths[column]) for column, cell in cells]
        )
    for group, rows in groups:
        print_line(f"\n{group}:" if group else "")
        print_rows(
            rows,
            OutputFormat.TABLE,
            {heading: itemgetter(column) for column, heading in enumerate(table.headings)},
            translate_headings=False,
        )


def _show_paragraph(text: str) -> None:
    print_line(textwrap.fill(text, min(shutil.get_terminal_size().columns, _WIDE_TERMINAL_COLUMNS)))


def _figure_rows(report: EvaluationReport) -> Iterator[tuple[str, str, str, object]]:
    replay, comparison = report.replay, report.comparison
    for group in ("overall", "known_suppliers", "new_suppliers"):
        yield from (("replay", group, *figure) for figure in asdict(getattr(replay, group)).items())
    for result in replay.accounts:
        figures = asdict(result.figures) | {"precision": result.precision}
        yield from (("accounts", result.account, *figure) for figure in figures.items())
    for name in ("scores", "shuffled_optimistic") if comparison else ():
        for score in getattr(comparison, name):
            row = f"{score.approach}/{score.enrichment}"
            yield from ((name, row, f"hits_at_{k}", score.hits[k]) for k in RANKS)
            yield from ((name, row, f"deviation_at_{k}", score.deviations[k]) for k in RANKS)
            yield name, row, "new_suppliers", score.new_suppliers
    for score in report.ablation.scores if report.ablation else ():
        figures = asdict(score)
        row = "/".join(figures.pop(key) for key in ("split", "classifier", "framework"))
        yield from (("ablation", row, *figure) for figure in figures.items())


def _finding_lines(finding: AuditFinding, audit: Audit, language: Language) -> Iterator[str]:
    booked, other = (
        account_label(account, audit.names) for account in (finding.line.account, finding.account)
    )
    yield format_posting(finding.line)
    yield "  " + _(
        "is on {booked}, but looks like {other} (suspicion {suspicion:.2f})",
        booked=booked,
        other=other,
        suspicion=finding.suspicion,
    )
    evidence = list(reasons(finding, audit, language))
    yield from [f"    {sentence}" for sentence, line in evidence if not line][:2]
    yield from ["    " + _("like {line}", line=format_posting(line)) for _sentence, line in evidence if line][
        :2
    ]
    yield ""
