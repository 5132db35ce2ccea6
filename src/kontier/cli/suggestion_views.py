"""Prints suggestions and explanations."""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from kontier import Books
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows
from kontier.domain.lines import Line
from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    DecisionEvidence,
    Evidence,
    Explanation,
    Influence,
    RuleEvidence,
    Suggestion,
    TracedRule,
)
from kontier.i18n.languages import Language
from kontier.i18n.localizer import active_localizer, pgettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.reasons import Wording
from kontier.wording.treatments import describe_coding

_NO_SUGGESTION = Suggestion("", "", 0.0, ())
_INDENT = " " * 8


def show_advice(books: Books, advice: Sequence[Advice], output_format: OutputFormat) -> None:
    """Print each line with its accounts; for the first also the reason and the closest past invoices."""
    language = active_localizer().language
    if output_format is OutputFormat.JSONL:
        print_json_lines(advice)
    elif output_format is OutputFormat.CSV:
        rows = [
            (line_advice, rank, suggestion)
            for line_advice in advice
            for rank, suggestion in enumerate(line_advice.suggestions or [_NO_SUGGESTION], 1)
        ]
        print_rows(rows, output_format, _csv_columns(language))
    elif advice:
        cited = books.suggestions.cited(advice)
        for line_advice in advice:
            print_line("\n".join(_advice_lines(line_advice, Wording(language, line_advice), cited)))
        print_line(
            _(
                "Lines: {lines}. Sure: {sure}.",
                lines=len(advice),
                sure=sum(line_advice.sure for line_advice in advice),
            )
        )


def show_explanation(explanation: Explanation, output_format: OutputFormat) -> None:
    """Print all evidence for each account. As CSV: one row per posting that a rule counts."""
    advice, wording = explanation.advice, Wording(active_localizer().language, explanation.advice)
    if output_format is OutputFormat.JSONL:
        print_json_lines([explanation])
    elif output_format is OutputFormat.CSV:
        rows = [
            (traced_rule.rule, line)
            for traced_rule in explanation.rules
            for line in traced_rule.supporting + traced_rule.opposing
        ]
        columns: dict[str, Callable[[Any], object]] = {
            "rule": lambda row: wording.sentence(row[0], row[0].account)
        }
        for name in ("id", "date", "invoice", "supplier", "description", "amount", "account"):
            columns[name] = lambda row, name=name: getattr(row[1], name)  # type: ignore[misc]
        print_rows(rows, output_format, columns)
    else:
        traced_rules = {traced_rule.rule: traced_rule for traced_rule in explanation.rules}
        print_line(_format_heading(advice))
        for suggestion in advice.suggestions:
            print_line(f"\n{_format_account(suggestion)}")
            if suggestion.coding:
                print_line(_wrap(_format_coding(suggestion)))
            for evidence in suggestion.evidence:
                print_line(_wrap(wording.sentence(evidence, suggestion.account)))
                for detail in _evidence_details(evidence, wording, traced_rules, explanation.cases):
                    print_line(_truncate(f"{_INDENT}  {detail}"))


def _advice_lines(advice: Advice, wording: Wording, cited: Mapping[int, Line]) -> Iterator[str]:
    yield _format_heading(advice)
    if not advice.suggestions:
        yield "  " + _("No account can be suggested: the books hold no history yet.")
    for index, suggestion in enumerate(advice.suggestions):
        yield _format_account(suggestion) + (
            "  " + pgettext("state", "sure") if advice.sure and not index else ""
        )
        if suggestion.coding:
            yield _wrap(_format_coding(suggestion))
        if not index:
            yield _wrap(wording.reason(suggestion))
            cases = [
                cited.get(evidence.line_id)
                for evidence in suggestion.evidence
                if isinstance(evidence, CaseEvidence)
            ]
            yield from (
                _truncate(_INDENT + _("like {line}", line=format_posting(line))) for line in cases[:2] if line
            )
    yield ""


def _evidence_details(
    evidence: Evidence,
    wording: Wording,
    traced_rules: Mapping[RuleEvidence, TracedRule],
    cases: Mapping[int, Line],
) -> Iterator[str]:
    if isinstance(evidence, RuleEvidence):
        rule = traced_rules[evidence]
        sides = (
            ("+", rule.supporting, evidence.correct),
            ("-", rule.opposing, evidence.predicted - evidence.correct),
        )
        for mark, lines, count in sides:
            yield from (f"{mark} {line.account}  {format_posting(line)}" for line in lines)
            if count > len(lines):
                yield f"{mark} " + _("and {count} more (--postings 0 lists all)", count=count - len(lines))
    if isinstance(evidence, CaseEvidence | DecisionEvidence) and evidence.line_id in cases:
        yield format_posting(cases[evidence.line_id])
    if isinstance(evidence, CaseEvidence) and (similarities := evidence.attributes):
        yield _(
            "issuer {issuer:percent}, description {description:percent}, area {area:percent}, issuer "
            "topics {issuer_topics:percent}, description topics {description_topics:percent}",
            **asdict(similarities),
        )
    if isinstance(evidence, Influence):
        yield from (
            f"{active_localizer().number_as(share, '+5.2f')}  {name}"
            for name, share in wording.shares(evidence)
            if abs(share) >= 0.005
        )


def _csv_columns(language: Language) -> dict[str, Callable[[tuple[Advice, int, Suggestion]], object]]:
    return {
        "invoice": lambda row: row[0].invoice,
        "line": lambda row: row[0].line,
        "line_id": lambda row: row[0].line_id or None,
        "date": lambda row: row[0].date,
        "supplier": lambda row: row[0].supplier,
        "description": lambda row: row[0].description,
        "amount": lambda row: row[0].amount,
        "rank": lambda row: row[1],
        "account": lambda row: row[2].account,
        "account_name": lambda row: row[2].name,
        "probability": lambda row: row[2].probability,
        "sure": lambda row: "yes" if row[0].sure and row[1] == 1 else "no",
        "tax_key": lambda row: row[2].tax_key,
        "cost_centre": lambda row: row[2].cost_centre,
        "reason": lambda row: Wording(language, row[0]).reason(row[2]),
        "coding": lambda row: _format_coding(row[2]),
    }


def _format_heading(advice: Advice) -> str:
    reference = f"[{advice.line_id}] " * bool(advice.line_id) + f"{advice.invoice} #{advice.line}".strip()
    return _truncate(
        _join_fields(reference, advice.supplier, _format_amount(advice.amount), advice.description)
    )


def _format_account(suggestion: Suggestion) -> str:
    name = suggestion.name if suggestion.name.casefold() != suggestion.account.casefold() else ""
    key, centre = suggestion.tax_key, suggestion.cost_centre
    extras = ", ".join(
        filter(
            None, (key and _("tax key {key}", key=key), centre and _("cost centre {centre}", centre=centre))
        )
    )
    percent = min(round(suggestion.probability * 100), 99)  # nothing that is learned is certain
    return f"  {percent:3}%  " + _join_fields(suggestion.account, name, extras and f"({extras})")


def _format_coding(suggestion: Suggestion) -> str:
    return describe_coding(suggestion.coding, active_localizer()) if suggestion.coding else ""


def format_posting(line: Line) -> str:
    """Format a booked line as one line of text."""
    return _join_fields(
        f"[{line.id}]",
        active_localizer().date(line.date),
        line.invoice,
        line.supplier,
        _format_amount(line.amount),
        line.description[:80],
    )


def _format_amount(amount: Decimal | None) -> str:
    return "" if amount is None else active_localizer().number_as(amount, "")


def _join_fields(*parts: object) -> str:
    return "  ".join(" ".join(str(part).split()) for part in parts if part not in (None, ""))


def _terminal_width() -> int:
    return max(shutil.get_terminal_size((140, 24)).columns, 40)


def _wrap(text: str) -> str:
    return textwrap.fill(text, _terminal_width(), initial_indent=_INDENT, subsequent_indent=_INDENT + "  ")


def _truncate(text: str) -> str:
    return text if len(text) <= _terminal_width() else text[: _terminal_width() - 1] + "…"
