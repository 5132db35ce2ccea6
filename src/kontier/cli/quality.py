"""Printing evaluations and audits."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from operator import attrgetter, itemgetter

from kontier.cli.advice import posting
from kontier.cli.options import Format
from kontier.cli.output import say, show, show_json, warn
from kontier.domain.audit import Audit, AuditFinding
from kontier.domain.evaluation import RANKS, EvaluationReport
from kontier.i18n.languages import Language
from kontier.report import tables
from kontier.report.findings import reasons
from kontier.report.tables import ReportTable, account_label
from kontier.report.words import Words

_WORST_ACCOUNTS = 10
_FINDINGS = 20
_WIDE = 110


def show_report(report: EvaluationReport, form: Format, language: Language) -> None:
    """Print the tables, all of the report as one line of JSON, or one CSV row per figure."""
    words = Words(language)
    if form is Format.TABLE:
        say(f"{tables.scope(report, words)}.")
        _paragraph(words("summary", lines=report.replay.overall.lines, steps=report.replay.steps))
        for table in _tables(report, words):
            _show_table(table)
    elif form is Format.JSONL:
        show_json([report])
    else:
        headings = "table", "row", "figure", "value"
        show(_figures(report), form, {name: itemgetter(place) for place, name in enumerate(headings)})
    if report.lines < report.available:
        warn(f"Only the newest {report.lines:,} of {report.available:,} lines count. --newest 0 takes all.")


def show_audit(audit: Audit, form: Format, language: Language, limit: int | None) -> None:
    """Print the findings with their evidence, and how many there are."""
    shown = audit.findings[: (_FINDINGS if limit is None and form is Format.TABLE else limit) or None]
    if form is Format.TABLE:
        for finding in shown:
            say("\n".join(_block(finding, audit, language)))
    else:
        fields = "id", "date", "invoice", "position", "supplier", "description", "amount", "account"
        columns: dict[str, Callable[[AuditFinding], object]] = {
            **{name: attrgetter(f"line.{name}") for name in fields},
            "suggested": attrgetter("account"),
            "suspicion": attrgetter("suspicion"),
            "reason": lambda finding: ". ".join(said for said, _ in reasons(finding, audit, language)),
        }
        show(shown, form, columns)
    tell = say if form is Format.TABLE else warn
    rest = f" (the newest of {audit.available:,}; --newest 0 checks all)" * (audit.checked < audit.available)
    tell(f"Lines checked: {audit.checked:,}{rest}. Findings: {len(audit.findings):,}.")
    if len(shown) < len(audit.findings):
        tell(f"These are the strongest {len(shown):,}; --limit 0 lists all.")
    if shown and form is Format.TABLE:
        say("`kontier audit --confirm LINE` keeps a line that is right out of later audits.")


def _tables(report: EvaluationReport, words: Words) -> Iterator[ReportTable]:
    yield tables.suppliers(report.replay, words)
    accounts = tables.accounts(report.replay, words)
    yield replace(accounts, rows=accounts.rows[:_WORST_ACCOUNTS])
    if report.comparison:
        yield from (each(report.comparison, words) for each in (tables.methods, tables.shuffled, tables.runs))
    if report.ablation:
        yield tables.ablation(report.ablation, words)


def _show_table(table: ReportTable) -> None:
    say(f"\n{table.title}")
    _paragraph(table.note)
    if sys.stdout.isatty() and shutil.get_terminal_size().columns < _WIDE:
        stacked = (
            replace(row, cells=tuple(each.replace(" ±", "\n±") for each in row.cells)) for row in table.rows
        )
        table = replace(table, rows=tuple(stacked))
    widths = [
        max((len(row.cells[at].partition("\n")[0]) for row in table.rows), default=0)
        for at in range(len(table.headings))
    ]
    groups: list[tuple[str, list[list[str]]]] = []
    for row in table.rows:
        if row.group or not groups:
            groups.append((row.group, []))
        cells = enumerate(row.cells)
        groups[-1][1].append([cell if at < table.labels else cell.rjust(widths[at]) for at, cell in cells])
    for group, rows in groups:
        say(f"\n{group}:" if group else "")
        show(rows, Format.TABLE, {heading: itemgetter(at) for at, heading in enumerate(table.headings)})


def _paragraph(text: str) -> None:
    say(textwrap.fill(text, min(shutil.get_terminal_size().columns, _WIDE)))


def _figures(report: EvaluationReport) -> Iterator[tuple[str, str, str, object]]:
    replay, comparison = report.replay, report.comparison
    for group in ("overall", "known_suppliers", "new_suppliers"):
        yield from (("replay", group, *each) for each in asdict(getattr(replay, group)).items())
    for result in replay.accounts:
        figures = asdict(result.figures) | {"precision": result.precision}
        yield from (("accounts", result.account, *each) for each in figures.items())
    for name in ("scores", "shuffled_optimistic") if comparison else ():
        for score in getattr(comparison, name):
            row = f"{score.approach}/{score.enrichment}"
            yield from ((name, row, f"hits_at_{k}", score.hits[k]) for k in RANKS)
            yield from ((name, row, f"deviation_at_{k}", score.deviations[k]) for k in RANKS)
            yield name, row, "new_suppliers", score.new_suppliers
    for score in report.ablation.scores if report.ablation else ():
        figures = asdict(score)
        row = "/".join(figures.pop(key) for key in ("split", "classifier", "framework"))
        yield from (("ablation", row, *each) for each in figures.items())


def _block(finding: AuditFinding, audit: Audit, language: Language) -> Iterator[str]:
    booked, other = (account_label(each, audit.names) for each in (finding.line.account, finding.account))
    yield posting(finding.line)
    yield f"  is on {booked}, but looks like {other} (suspicion {finding.suspicion:.2f})"
    found = list(reasons(finding, audit, language))
    yield from [f"    {said}" for said, line in found if not line][:2]
    yield from [f"    like {posting(line)}" for _, line in found if line][:2]
    yield ""
