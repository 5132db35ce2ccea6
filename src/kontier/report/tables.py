"""Builds an evaluation's tables as text, for the report, the terminal and web pages alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kontier.domain.evaluation import (
    RANKS,
    Ablation,
    AblationSplit,
    Approach,
    Classifier,
    Comparison,
    EvaluationReport,
    Figures,
    Framework,
    Replay,
    Score,
)
from kontier.domain.suggestions import Enrichment
from kontier.report.localizer import ReportLocalizer

_APPROACHES_USING_TOPICS = Approach.COMBINED, Approach.RULES, Approach.CASES, Approach.TOP_CASES


@dataclass(frozen=True, slots=True)
class ReportRow:
    """A row of formatted cells. `group` is a subheading above it; `ours` marks Kontier's default method."""

    cells: tuple[str, ...]
    group: str = ""
    ours: bool = False


@dataclass(frozen=True, slots=True)
class ReportTable:
    """A table of formatted text. The first `labels` columns hold words, and the others numbers."""

    title: str
    note: str
    headings: tuple[str, ...]
    rows: tuple[ReportRow, ...]
    labels: int = 1


def scope(report: EvaluationReport, localizer: ReportLocalizer) -> str:
    """The sentence that says which lines the report is based on."""
    if report.lines == report.available:
        text = localizer.ngettext(
            "Based on {count} booked line", "Based on {count} booked lines", report.lines
        )
    else:
        text = localizer.gettext(
            "Based on only the newest {lines} of {available} booked lines",
            lines=report.lines,
            available=report.available,
        )
    return f"{text}, {localizer.date_range(report.first, report.last)}" if report.first else text


def account_label(number: str, names: Mapping[str, str]) -> str:
    """An account's number, followed by its name unless that is the same."""
    name = names.get(number, "")
    return f"{number} {name}".strip() if name.casefold() != number.casefold() else number


def suppliers(replay: Replay, localizer: ReportLocalizer) -> ReportTable:
    """The replay's figures for all, known and new suppliers."""
    _ = localizer.gettext
    groups = {
        localizer.pgettext("suppliers", "All"): replay.overall,
        localizer.pgettext("suppliers", "Known"): replay.known_suppliers,
        localizer.pgettext("suppliers", "New"): replay.new_suppliers,
    }
    headings = (
        _("Suppliers"),
        _("Lines"),
        _("First account right"),
        _("Among the first three"),
        _("Marked as sure"),
        _("Of those, right"),
        _("Supplier's last account"),
    )
    rows = []
    for label, figures in groups.items():
        shares = figures.sure, figures.sure_right, figures.last_account
        rows.append(ReportRow((label, *_hit_cells(figures, localizer), *map(localizer.percent, shares))))
    note = _("A supplier is new if none of its invoices had been booked when the suggestion was made.")
    return ReportTable(_("Known and new suppliers"), note, headings, tuple(rows))


def accounts(replay: Replay, localizer: ReportLocalizer) -> ReportTable:
    """The replay's figures by account, the account with the most missed lines first."""
    _ = localizer.gettext
    headings = (
        _("Account"),
        _("Most often suggested instead"),
        _("Lines"),
        _("First account right"),
        _("Among the first three"),
        _("Right when suggested"),
    )
    rows = []
    for result in replay.accounts:
        labels = (account_label(number, replay.names) for number in (result.account, result.mistaken_for))
        rows.append(
            ReportRow((*labels, *_hit_cells(result.figures, localizer), localizer.percent(result.precision)))
        )
    note = _(
        "The accounts with the most missed lines come first. A rule or a handbook text helps most there."
    )
    return ReportTable(_("Results by account"), note, headings, tuple(rows), labels=2)


def methods(comparison: Comparison, localizer: ReportLocalizer) -> ReportTable:
    """Each method's scores at each enrichment level, as in Table 2 of Schulze and Dengel (2025)."""
    _ = localizer.gettext
    rows: list[ReportRow] = []
    for level in reversed(Enrichment):
        scores = [score for score in comparison.scores if score.enrichment is level]
        if rows:  # the supplier's last account uses no topics, so once is enough
            scores = [score for score in scores if score.approach is not Approach.LAST_ACCOUNT]
        rows += _score_rows(scores, localizer, _enrichment_names(localizer)[level])
    rows += _gain_rows(comparison, localizer)
    protocol = _(
        "The protocol of Schulze and Dengel (2025): 17 consecutive folds and eight runs. Each "
        "run tests one of folds 10 to 17, tunes on the fold before and learns from all earlier "
        "ones. Hits@k is the share of lines whose account is among the first k, as mean ± "
        "standard deviation over the runs. A run does not learn the fold before its test, nor "
        "from day to day, so its figures tend to be lower than the replay's."
    )
    legend = _(
        "Simulated expert knowledge is the rules that Kontier proposes for a run's five worst "
        "accounts; no person wrote them. Your own rules count only on lines dated after the "
        "rule. “Top k cases” counts cases as the paper does, and all other rows count distinct "
        "accounts."
    )
    return ReportTable(
        _("The methods compared"), f"{protocol} {legend}", _score_headings(localizer), tuple(rows)
    )


def shuffled(comparison: Comparison, localizer: ReportLocalizer) -> ReportTable:
    """The methods' scores on shuffled invoices, which are optimistic."""
    _ = localizer.gettext
    rows = _score_rows(comparison.shuffled_optimistic, localizer)
    note = _(
        "The same runs on invoices in random order, with all topics. The methods then learn from "
        "the future, so daily work will not reach these figures. They serve only to compare with "
        "figures that were measured this way elsewhere."
    )
    return ReportTable(_("Shuffled invoices (optimistic)"), note, _score_headings(localizer), tuple(rows))


def runs(comparison: Comparison, localizer: ReportLocalizer) -> ReportTable:
    """The sizes of each run's folds, and the case weights that it tuned."""
    _ = localizer.gettext
    headings = (
        _("Test fold"),
        _("Case weights"),
        _("Training"),
        _("Validation"),
        _("Test"),
        _("Simulated rules"),
    )
    rows = []
    for run in comparison.runs:
        dates = f": {localizer.date_range(run.first, run.last)}" if run.first else ""
        weights = " · ".join(localizer.number(weight, 2) for weight in run.case_weights.values())
        counts = run.training, run.validation, run.test, run.simulated_rules
        rows.append(ReportRow((f"{run.test_fold}{dates}", weights, *map(localizer.number, counts))))
    note = _(
        "Numbers of lines, and what each validation fold gave with all topics. The case weights "
        "are those of issuer, description, area, issuer topics and description topics."
    )
    return ReportTable(_("The eight runs"), note, headings, tuple(rows), labels=2)


def ablation(result: Ablation, localizer: ReportLocalizer) -> ReportTable:
    """Each classifier's scores by source of labels, as in Tables 2 to 4 of Panichi and Lazzeri (2023)."""
    _ = localizer.gettext
    classifiers, frameworks = _classifier_names(localizer), _framework_names(localizer)
    rows: list[ReportRow] = []
    for split in reversed(AblationSplit):
        for index, score in enumerate(score for score in result.scores if score.split is split):
            shares = score.accuracy, score.weighted_f1, score.macro_f1, score.discarded, score.labels_right
            cells = (
                classifiers[score.classifier],
                frameworks[score.framework],
                *map(localizer.percent, shares),
            )
            group = "" if index else _split_names(localizer)[split]
            rows.append(ReportRow(cells, group, score.framework is Framework.SOLVED))
    headings = (
        _("Classifier"),
        _("Labels"),
        _("Accuracy"),
        _("Weighted F1"),
        _("Macro F1"),
        _("Discarded"),
        _("Labels right"),
    )
    note = _(
        "The ablation of Panichi and Lazzeri (2023), on the newest {lines} of {available} lines. "
        "Their accounts were hidden, and only each invoice's totals per account were kept. "
        "Amounts alone label {matched} lines. The others are discarded (supervised), take the "
        "classifier's guess (pseudo-labels), or take it once it has been made to meet the "
        "totals. Only the {checkable} lines whose account is known are tested. The ensembles are "
        "small and A* stops early, which bounds the work.",
        lines=result.lines,
        available=result.available,
        matched=result.matched,
        checkable=result.checkable,
    )
    return ReportTable(_("Learning from the journal's totals"), note, headings, tuple(rows), labels=2)


def _hit_cells(figures: Figures, localizer: ReportLocalizer) -> tuple[str, ...]:
    return localizer.number(figures.lines), *map(localizer.percent, (figures.hits_at_1, figures.hits_at_3))


def _score_headings(localizer: ReportLocalizer) -> tuple[str, ...]:
    _ = localizer.gettext
    return _("Method"), *(f"Hits@{k}" for k in RANKS), _("Hits@1, new suppliers")


def _score_rows(scores: Iterable[Score], localizer: ReportLocalizer, group: str = "") -> list[ReportRow]:
    names, rows = _approach_names(localizer), []
    for index, score in enumerate(scores):
        hits = (
            f"{localizer.percent(score.hits[k])} ±{localizer.number(100 * score.deviations[k], 1)}"
            for k in RANKS
        )
        cells = names[score.approach], *hits, localizer.percent(score.new_suppliers)
        rows.append(ReportRow(cells, "" if index else group, score.approach is Approach.COMBINED))
    return rows


def _gain_rows(comparison: Comparison, localizer: ReportLocalizer) -> list[ReportRow]:
    """How many percentage points each method gains from topics."""
    hits = {(score.approach, score.enrichment): score.hits for score in comparison.scores}
    names, rows = _approach_names(localizer), []
    for approach in _APPROACHES_USING_TOPICS if hits else ():
        gains = (hits[approach, Enrichment.FULL][k] - hits[approach, Enrichment.NONE][k] for k in RANKS)
        cells = (("−" if gain <= -0.0005 else "+") + localizer.number(abs(100 * gain), 1) for gain in gains)
        is_default = approach is Approach.COMBINED
        group = localizer.gettext("Gain from topics, in percentage points") if is_default else ""
        rows.append(ReportRow((names[approach], *cells, ""), group, is_default))
    return rows


def _approach_names(localizer: ReportLocalizer) -> dict[Approach, str]:
    _ = localizer.gettext
    return {
        Approach.COMBINED: _("Kontier (combined)"),
        Approach.RULES: _("Rules"),
        Approach.RULES_SIMULATED: _("Rules + simulated expert"),
        Approach.RULES_OWN: _("Rules + your own rules"),
        Approach.CASES: _("Cases"),
        Approach.TOP_CASES: _("Cases, top k cases"),
        Approach.LAST_ACCOUNT: _("Supplier's last account"),
    }


def _enrichment_names(localizer: ReportLocalizer) -> dict[Enrichment, str]:
    _ = localizer.gettext
    return {
        Enrichment.NONE: _("Without topics"),
        Enrichment.ISSUER: _("With the issuer's topics"),
        Enrichment.DESCRIPTION: _("With the description's topics"),
        Enrichment.FULL: _("With all topics (default)"),
    }


def _classifier_names(localizer: ReportLocalizer) -> dict[Classifier, str]:
    _ = localizer.gettext
    return {
        Classifier.SVM: _("Linear SVM"),
        Classifier.NAIVE_BAYES: _("Naive Bayes"),
        Classifier.DECISION_TREE: _("Decision tree"),
        Classifier.RANDOM_FOREST: _("Random forest"),
        Classifier.ADABOOST: _("AdaBoost"),
        Classifier.KONTIER: "Kontier",
    }


def _framework_names(localizer: ReportLocalizer) -> dict[Framework, str]:
    _ = localizer.gettext
    return {
        Framework.SUPERVISED: _("Supervised"),
        Framework.PSEUDO_LABELS: _("Plain pseudo-labels"),
        Framework.VALIDATED: _("Validated by A*"),
        Framework.SOLVED: _("Validated by Kontier's solver"),
    }


def _split_names(localizer: ReportLocalizer) -> dict[AblationSplit, str]:
    _ = localizer.gettext
    return {
        AblationSplit.GROUPED: _("Ten folds grouped by invoice, as in the paper (optimistic)"),
        AblationSplit.TIME: _("In time order"),
    }
