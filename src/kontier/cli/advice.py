"""Printing suggestions and explanations."""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from kontier import Books
from kontier.cli.options import Format
from kontier.cli.output import say, show, show_json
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
from kontier.wording.reasons import Wording

_NOTHING = Suggestion("", "", 0.0, ())
_INDENT = " " * 8


def show_advice(
    books: Books, advice: Sequence[Advice], form: Format, language: Language = Language.EN
) -> None:
    """Print each line with its accounts; for the first also the reason and the closest past invoices."""
    if form is Format.JSONL:
        show_json(advice)
    elif form is Format.CSV:
        rows = [
            (one, rank, each) for one in advice for rank, each in enumerate(one.suggestions or [_NOTHING], 1)
        ]
        show(rows, form, _csv_columns(language))
    elif advice:
        cited = books.suggestions.cited(advice)
        for one in advice:
            say("\n".join(_block(one, Wording(language, one), cited)))
        say(f"Lines: {len(advice):,}. Sure: {sum(one.sure for one in advice):,}.")


def show_explanation(explanation: Explanation, form: Format, language: Language) -> None:
    """Print all evidence for each account. As CSV: one row per posting that a rule counts."""
    advice, words = explanation.advice, Wording(language, explanation.advice)
    if form is Format.JSONL:
        show_json([explanation])
    elif form is Format.CSV:
        rows = [(each.rule, line) for each in explanation.rules for line in each.supporting + each.opposing]
        columns: dict[str, Callable[[Any], object]] = {
            "rule": lambda row: words.sentence(row[0], row[0].account)
        }
        for name in ("id", "date", "invoice", "supplier", "description", "amount", "account"):
            columns[name] = lambda row, name=name: getattr(row[1], name)  # type: ignore[misc]
        show(rows, form, columns)
    else:
        traced = {each.rule: each for each in explanation.rules}
        say(_heading(advice))
        for suggestion in advice.suggestions:
            say(f"\n{_account(suggestion)}")
            for evidence in suggestion.evidence:
                say(_wrapped(words.sentence(evidence, suggestion.account)))
                for detail in _details(evidence, words, traced, explanation.cases):
                    say(_clipped(f"{_INDENT}  {detail}"))


def _block(advice: Advice, words: Wording, cited: Mapping[int, Line]) -> Iterator[str]:
    yield _heading(advice)
    if not advice.suggestions:
        yield "  No account can be suggested: the books hold no history yet."
    for place, suggestion in enumerate(advice.suggestions):
        yield _account(suggestion) + ("  sure" if advice.sure and not place else "")
        if not place:
            yield _wrapped(words.reason(suggestion))
            cases = [
                cited.get(each.line_id) for each in suggestion.evidence if isinstance(each, CaseEvidence)
            ]
            yield from (_clipped(f"{_INDENT}like {posting(line)}") for line in cases[:2] if line)
    yield ""


def _details(
    evidence: Evidence, words: Wording, traced: Mapping[RuleEvidence, TracedRule], cases: Mapping[int, Line]
) -> Iterator[str]:
    if isinstance(evidence, RuleEvidence):
        rule = traced[evidence]
        sides = (
            ("+", rule.supporting, evidence.correct),
            ("-", rule.opposing, evidence.predicted - evidence.correct),
        )
        for mark, lines, count in sides:
            yield from (f"{mark} {line.account}  {posting(line)}" for line in lines)
            if count > len(lines):
                yield f"{mark} and {count - len(lines):,} more (--postings 0 lists all)"
    if isinstance(evidence, CaseEvidence | DecisionEvidence) and evidence.line_id in cases:
        yield posting(cases[evidence.line_id])
    if isinstance(evidence, CaseEvidence) and (local := evidence.attributes):
        yield ", ".join(f"{name.replace('_', ' ')} {getattr(local, name):.0%}" for name in local.__slots__)
    if isinstance(evidence, Influence):
        yield from (f"{share:+5.2f}  {name}" for name, share in words.shares(evidence) if abs(share) >= 0.005)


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
    }


def _heading(advice: Advice) -> str:
    where = f"[{advice.line_id}] " * bool(advice.line_id) + f"{advice.invoice} #{advice.line}".strip()
    return _clipped(_joined(where, advice.supplier, advice.amount, advice.description))


def _account(suggestion: Suggestion) -> str:
    name = suggestion.name if suggestion.name.casefold() != suggestion.account.casefold() else ""
    key, centre = suggestion.tax_key, suggestion.cost_centre
    extras = ", ".join(filter(None, (key and f"tax key {key}", centre and f"cost centre {centre}")))
    percent = min(round(suggestion.probability * 100), 99)  # nothing that is learned is certain
    return f"  {percent:3}%  " + _joined(suggestion.account, name, extras and f"({extras})")


def posting(line: Line) -> str:
    """A booked line as one line of text."""
    return _joined(f"[{line.id}]", line.date, line.invoice, line.supplier, line.amount, line.description[:80])


def _joined(*parts: object) -> str:
    return "  ".join(" ".join(str(part).split()) for part in parts if part not in (None, ""))


def _width() -> int:
    return max(shutil.get_terminal_size((140, 24)).columns, 40)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _width(), initial_indent=_INDENT, subsequent_indent=_INDENT + "  ")


def _clipped(text: str) -> str:
    return text if len(text) <= _width() else text[: _width() - 1] + "…"
