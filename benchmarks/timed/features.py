"""What is timed, and how each interface asks for it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from kontier import Books
from kontier.domain.exports import ExportFormat, ExportOptions
from timed.inputs import FLAGGED_NUMBER

if TYPE_CHECKING:
    from timed.site import Site


@dataclass(frozen=True)
class Call:
    """One run of a step: the input files, a folder to write to, and an open line that is still undecided."""

    inputs: Path
    output: Path
    line: int


@dataclass(frozen=True)
class Step:
    """A command, a Python call and an HTTP call that do the same; each where there is one.

    A command names input files bare, and `{line}` and `{output}` stand for the fields of the `Call`.
    The step `after` is taken before each run, off the clock.
    """

    name: str
    cli: str | None = None
    python: Callable[[Books, Call], object] | None = None
    http: Callable[[Site, Call], object] | None = None
    runs: int = 1
    after: Step | None = None


@dataclass(frozen=True)
class Feature:
    """Steps that are taken in order, on a copy of the books that the commands in `setup` made.

    No more than `most_lines` are used. Above `thorough_up_to` lines one interface is enough.
    """

    name: str
    setup: tuple[str, ...]
    steps: tuple[Step, ...]
    most_lines: int | None = None
    thorough_up_to: float = math.inf


def _add(books: Books, file: Path) -> None:
    if problems := [
        file_report.problem for file_report in books.imports.add(file).files if file_report.problem
    ]:
        raise RuntimeError(problems[0])


def _import(name: str, file: str) -> Step:
    return Step(
        name,
        f"import {file}",
        lambda books, call: _add(books, call.inputs / file),
        lambda site, call: site.upload(call.inputs / file),
    )


def _format(name: str, file: str, most_lines: int | None = None) -> Feature:
    return Feature("import", (), (_import(f"import {name}", file),), most_lines)


def _suggest(name: str, file: str, runs: int, after: Step | None = None) -> Step:
    return Step(
        name,
        f"suggest {file} --format jsonl",
        lambda books, call: books.suggestions.for_files(call.inputs / file),
        lambda site, call: site.suggest(call.inputs / file),
        runs,
        after,
    )


def _expect(batch: object) -> None:
    if not batch:
        raise RuntimeError("Nothing was exported.")


def _export(form: ExportFormat) -> Feature:
    wishes = {"vat_rate": 19, "adviser": 1001, "client": 1, "chart": "03", "first_creditor": 70000}
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in wishes.items())
    options = replace(ExportOptions(form, **wishes), vat_rate=Decimal(19))
    step = Step(
        f"export {form}",
        f"export {form} --to {{output}} {flags}",
        lambda books, call: _expect(books.exports.write(call.output, options).batch),
        lambda site, _: _expect(
            site.api("POST", "/exports", json={"format": form, **wishes}).json()["batch"]
        ),
    )
    return Feature("export", (*_LEARNED, "import month.csv", "precision 50", "review accept-sure"), (step,))


def _page(path: str) -> Step:
    return Step(f"page {path or '/'}", http=lambda site, call: site.page(path.format(line=call.line)), runs=2)


_HISTORY = ("import history.csv",)
_LEARNED = (*_HISTORY, "suggest one.csv")
_OPEN = (*_LEARNED, "import open.csv")
_RECONCILING = (*_LEARNED, "import statements.csv")
_QUICK_RUNS = 5
_SMALL, _MEDIUM = 2_000, 50_000
_DECIDE = Step(
    "decide",
    "decide {line}",
    lambda books, call: books.review.decide(call.line),
    lambda site, call: site.api("POST", f"/lines/{call.line}/decision", json={}),
    _QUICK_RUNS,
)
# A server learns by itself, as it starts.
_LEARN = replace(_suggest("learn and suggest one line", "one.csv", 1), http=None)
_REVIEW = (
    _suggest("suggest one line", "one.csv", _QUICK_RUNS),
    _suggest("suggest 2,000 lines", "asked.csv", 1),
    Step(
        "explain",
        "explain {line}",
        lambda books, call: books.suggestions.explain(call.line, limit=5),
        lambda site, call: site.api("GET", f"/lines/{call.line}/explanation?postings=5"),
        2,
    ),
    Step(
        "queue of 500 open lines",
        "review queue",
        lambda books, _: books.review.queue(limit=50),
        lambda site, _: site.api("GET", "/queue?limit=50"),
        2,
    ),
    _DECIDE,
    _suggest("suggest one line after a decision", "one.csv", _QUICK_RUNS, after=_DECIDE),
)
_ENTRIES = (
    Step(
        "profile",
        "client",
        lambda books, _: books.client.profile(),
        lambda site, _: site.api("GET", "/profile"),
        2,
    ),
    Step(
        "entries list",
        "entries --limit 1000 --format jsonl",
        lambda books, _: books.entries.list(limit=1000),
        lambda site, _: site.api("GET", "/entries?limit=1000"),
        2,
    ),
    Step(
        "preview a decision",
        "decide {line} --dry-run",
        lambda books, call: books.review.preview(call.line),
        lambda site, call: site.api("POST", f"/lines/{call.line}/preview", json={}),
        _QUICK_RUNS,
    ),
)
_SETTLE = Step(
    "entries settle",
    f"entries settle number:{FLAGGED_NUMBER} pro_forma",
    lambda books, _: books.entries.settle(books.entries.list("held").items[0].stored.id, "pro_forma"),
    lambda site, _: site.api(
        "POST",
        f"/entries/{site.api('GET', '/entries?state=held').json()['items'][0]['id']}/settle",
        json={"flag": "pro_forma"},
    ),
)
_RULES = (
    Step(
        "rules list",
        "rules list",
        lambda books, _: books.rules.list(limit=50),
        lambda site, _: site.page("/knowledge/learned"),
    ),
    Step(
        "rules export",
        "rules export {output}",
        lambda books, call: books.rules.export(call.output),
        lambda site, _: site.page("/knowledge/learned/export"),
    ),
    Step(
        "topics list",
        "topics list",
        lambda books, _: books.topics.list(limit=50),
        lambda site, _: site.page("/knowledge/topics"),
    ),
)
_GRAPH_EXPORT = Step(
    "graph export",
    "graph export {output}",
    lambda books, call: books.graph.export(call.output),
    lambda site, _: site.page("/knowledge/sparql/graph"),
)
_GRAPH_QUERY = Step(
    "graph query",
    "graph query --example accounts-by-topic",
    lambda books, _: books.graph.query(books.graph.example("accounts-by-topic").sparql),
    lambda site, _: site.page("/knowledge/sparql?example=accounts-by-topic"),
    2,
)
_RECONCILE = Step(
    "reconcile",
    "reconcile --format jsonl",
    lambda books, _: books.reconciliation.run(),
    lambda site, _: site.api("POST", "/reconciliation"),
)
_EVALUATE_QUICKLY = Step(
    "evaluate quickly, on the newest 25,000 lines",
    "evaluate --quick",
    lambda books, _: books.evaluation.quick(),
    lambda site, _: site.page("/quality"),
)
_EVALUATE = Step("evaluate in full", "evaluate", lambda books, _: books.evaluation.run())
_AUDIT = Step(
    "audit the newest 20,000 lines",
    "audit",
    lambda books, _: books.evaluation.audit(),
    lambda site, _: site.page("/knowledge/audit", "POST"),
)
_PAGES = (
    *("", "/review", "/review/sure", "/import", "/enter", "/reconcile", "/export", "/trail"),
    *("/lines", "/lines?text=paper", "/lines/{line}", "/complete/suppliers?text=sta", "/quality/acceptance"),
    *("/knowledge", "/knowledge/accounts", "/knowledge/suppliers", "/knowledge/suppliers/alike"),
    *("/knowledge/precision", "/knowledge/weak"),
)

FEATURES = (
    Feature("import", (), (_import("import CSV", "history.csv"),), thorough_up_to=_MEDIUM),
    _format("Excel", "history.xlsx", _MEDIUM),
    _format("DATEV", "datev.zip", _MEDIUM),
    _format("FEC", "fec.txt", _MEDIUM),
    _format("UBL", "ubl.zip", 10_000),
    _format("CII", "cii.zip", 10_000),
    _format("FatturaPA", "fatturapa.zip", 10_000),
    _format("ZUGFeRD", "zugferd.zip", _SMALL),
    Feature("learn", _HISTORY, (_LEARN,), thorough_up_to=_MEDIUM),
    Feature("review", _OPEN, _REVIEW),
    Feature("entries", _OPEN, _ENTRIES),
    Feature("entries", (*_LEARNED, "import flagged.xml"), (_SETTLE,)),
    Feature("rules", _LEARNED, _RULES, thorough_up_to=_MEDIUM),
    Feature("graph", _LEARNED, (_GRAPH_EXPORT, _GRAPH_QUERY), thorough_up_to=_MEDIUM),
    Feature(
        "reconcile",
        _RECONCILING,
        (_import("import the journal", "journal.csv"), _RECONCILE),
        thorough_up_to=_MEDIUM,
    ),
    Feature("evaluate", _LEARNED, (_EVALUATE_QUICKLY,), thorough_up_to=_MEDIUM),
    Feature("evaluate", _LEARNED, (_EVALUATE,), _SMALL),
    Feature("audit", _LEARNED, (_AUDIT,), thorough_up_to=_SMALL),
    _export(ExportFormat.EXCEL),
    _export(ExportFormat.DATEV),
    Feature("pages", _OPEN, tuple(map(_page, _PAGES))),
)
