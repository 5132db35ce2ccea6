"""An evaluation's tables as text, for the report, the terminal and web pages alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kontier.domain.evaluation import (
    RANKS,
    Ablation,
    AblationSplit,
    Approach,
    Comparison,
    EvaluationReport,
    Figures,
    Framework,
    Replay,
    Score,
)
from kontier.domain.suggestions import Enrichment
from kontier.report.words import Words

_GAINERS = Approach.COMBINED, Approach.RULES, Approach.CASES, Approach.TOP_CASES


@dataclass(frozen=True, slots=True)
class ReportRow:
    """A table's row, which may begin a `group`. `ours` marks Kontier's default method."""

    cells: tuple[str, ...]
    group: str = ""
    ours: bool = False


@dataclass(frozen=True, slots=True)
class ReportTable:
    """The first `labels` columns hold words, and the others numbers."""

    title: str
    note: str
    headings: tuple[str, ...]
    rows: tuple[ReportRow, ...]
    labels: int = 1


def scope(report: EvaluationReport, say: Words) -> str:
    """Which lines the report is about."""
    key = "scope" if report.lines == report.available else "scope, newest"
    said = say(key, lines=report.lines, available=report.available)
    return f"{said}, {say.span(report.first, report.last)}" if report.first else said


def account_label(number: str, names: Mapping[str, str]) -> str:
    """An account's number, and its name if that says more."""
    name = names.get(number, "")
    return f"{number} {name}".strip() if name.casefold() != number.casefold() else number


def suppliers(replay: Replay, say: Words) -> ReportTable:
    """All lines, and those of known and of new suppliers."""
    groups = {"all": replay.overall, "known": replay.known_suppliers, "new": replay.new_suppliers}
    headings = "supplier", "lines", "first", "three", "sure", "sure right", "last-account"
    rows = (
        ReportRow(
            (say(key), *_hits(each, say), *map(say.percent, (each.sure, each.sure_right, each.last_account)))
        )
        for key, each in groups.items()
    )
    return ReportTable(say("suppliers"), say("suppliers, note"), tuple(map(say, headings)), tuple(rows))


def accounts(replay: Replay, say: Words) -> ReportTable:
    """Each account, those with the most missed lines first."""
    headings = "account", "mistaken", "lines", "first", "three", "when suggested"
    rows = (
        ReportRow((*labels, *_hits(each.figures, say), say.percent(each.precision)))
        for each in replay.accounts
        for labels in [[account_label(number, replay.names) for number in (each.account, each.mistaken_for)]]
    )
    return ReportTable(
        say("accounts"), say("accounts, note"), tuple(map(say, headings)), tuple(rows), labels=2
    )


def methods(comparison: Comparison, say: Words) -> ReportTable:
    """The first paper's Table 2, with what enrichment gains."""
    rows: list[ReportRow] = []
    for level in reversed(Enrichment):
        scores = [each for each in comparison.scores if each.enrichment is level]
        # The supplier's last account uses no topics, so once is enough.
        shown = [each for each in scores if not rows or each.approach is not Approach.LAST_ACCOUNT]
        rows += _score_rows(shown, say, say(f"enrichment {level}"))
    hits = {(each.approach, each.enrichment): each.hits for each in comparison.scores}
    for approach in _GAINERS if hits else ():
        gains = (hits[approach, Enrichment.FULL][k] - hits[approach, Enrichment.NONE][k] for k in RANKS)
        cells = (("−" if gain <= -0.0005 else "+") + say.number(abs(100 * gain), 1) for gain in gains)
        ours = approach is Approach.COMBINED
        rows.append(ReportRow((say(approach), *cells, ""), say("gain") * ours, ours))
    note = f"{say('comparison, note')} {say('comparison, legend')}"
    return ReportTable(say("comparison"), note, _score_headings(say), tuple(rows))


def shuffled(comparison: Comparison, say: Words) -> ReportTable:
    """The optimistic scores."""
    rows = _score_rows(comparison.shuffled_optimistic, say)
    return ReportTable(say("shuffled"), say("shuffled, note"), _score_headings(say), tuple(rows))


def runs(comparison: Comparison, say: Words) -> ReportTable:
    """What each run was given, and what it tuned."""
    headings = "fold", "weights", "training", "validation", "test", "simulated"
    rows = (
        ReportRow(
            (
                f"{run.test_fold}: {say.span(run.first, run.last)}" if run.first else str(run.test_fold),
                " · ".join(say.number(weight, 2) for weight in run.case_weights.values()),
                *map(say.number, (run.training, run.validation, run.test, run.simulated_rules)),
            )
        )
        for run in comparison.runs
    )
    return ReportTable(say("runs"), say("runs, note"), tuple(map(say, headings)), tuple(rows), labels=2)


def ablation(result: Ablation, say: Words) -> ReportTable:
    """The second paper's Tables 2 to 4."""
    rows: list[ReportRow] = []
    for split in reversed(AblationSplit):
        for place, each in enumerate(score for score in result.scores if score.split is split):
            figures = each.accuracy, each.weighted_f1, each.macro_f1, each.discarded, each.labels_right
            cells = say(each.classifier), say(each.framework), *map(say.percent, figures)
            rows.append(
                ReportRow(cells, say(f"split {split}") * (not place), each.framework is Framework.SOLVED)
            )
    headings = "classifier", "labels", "accuracy", "weighted f1", "macro f1", "discarded", "labels right"
    counts = {name: getattr(result, name) for name in ("lines", "available", "matched", "checkable")}
    return ReportTable(
        say("ablation"), say("ablation, note", **counts), tuple(map(say, headings)), tuple(rows), 2
    )


def _hits(figures: Figures, say: Words) -> tuple[str, ...]:
    return say.number(figures.lines), say.percent(figures.hits_at_1), say.percent(figures.hits_at_3)


def _score_headings(say: Words) -> tuple[str, ...]:
    return say("method"), *(f"Hits@{k}" for k in RANKS), say("new suppliers")


def _score_rows(scores: Iterable[Score], say: Words, group: str = "") -> list[ReportRow]:
    return [
        ReportRow(
            (
                say(each.approach),
                *(f"{say.percent(each.hits[k])} ±{say.number(100 * each.deviations[k], 1)}" for k in RANKS),
                say.percent(each.new_suppliers),
            ),
            group * (not place),
            each.approach is Approach.COMBINED,
        )
        for place, each in enumerate(scores)
    ]
