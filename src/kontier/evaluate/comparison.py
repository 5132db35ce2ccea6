"""The protocol of Schulze and Dengel (section 4.1): every method and enrichment level, in eight runs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kontier.domain.evaluation import RANKS, Approach, Comparison, Run, Score
from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.suggestions import Enrichment
from kontier.evaluate.baseline import LastAccountBaseline
from kontier.evaluate.metrics import date_range, share
from kontier.evaluate.parallel import run_trials
from kontier.evaluate.point_in_time import has_ground_truth, knowledge_as_of, rank_with_rules
from kontier.evaluate.splits import RunSplit, lines_at, run_splits
from kontier.predict.cases import CaseRanker
from kontier.predict.combined import CombinedRanker
from kontier.predict.predictor import Predictor
from kontier.predict.proposals import propose_rules
from kontier.predict.ranking import RankedAccounts
from kontier.predict.rules import RuleRanker


@dataclass(frozen=True, slots=True)
class RunPredictions:
    """Each approach's accounts for each line of a run's test fold, and what the validation fold led to."""

    folds: RunSplit
    enrich: Enrichment
    accounts: dict[Approach, list[list[str]]]
    new_supplier: list[bool]
    case_weights: CaseWeights
    simulated_rules: tuple[ExpertRule, ...]


def compare(lines: list[Line], knowledge: Knowledge, progress: Progress, workers: int | None) -> Comparison:
    """Score all methods as in Table 2 of Schulze and Dengel, in time order and on shuffled invoices."""
    ordered = [
        partial(predict_run, knowledge, folds, enrich) for folds in run_splits(lines) for enrich in Enrichment
    ]
    shuffled = [
        partial(predict_run, knowledge, folds, Enrichment.FULL) for folds in run_splits(lines, shuffled=True)
    ]
    predictions = run_trials([*ordered, *shuffled], lines, ProgressStep.COMPARING_METHODS, progress, workers)
    in_time_order = predictions[: len(ordered)]
    return Comparison(
        tuple(_describe_run(run, lines) for run in in_time_order if run.enrich is Enrichment.FULL),
        _scores(in_time_order, lines),
        _scores(predictions[len(ordered) :], lines),
    )


def predict_run(today: Knowledge, folds: RunSplit, enrich: Enrichment, lines: list[Line]) -> RunPredictions:
    """Train every approach for one run at one enrichment level, and predict the test fold."""
    training, test = lines_at(lines, folds.training), lines_at(lines, folds.test)
    validation = list(filter(has_ground_truth, lines_at(lines, folds.validation)))
    past_knowledge, baseline = knowledge_as_of(training, today), LastAccountBaseline(training)
    rules, cases = RuleRanker(training, past_knowledge, enrich), CaseRanker(training, past_knowledge, enrich)
    cases.weights = cases.search_weights(validation)
    simulated_rules = propose_rules(
        training, validation, Predictor(rules, past_knowledge).rank(validation, 1), past_knowledge
    )
    ranked: dict[Approach, list[RankedAccounts]] = {
        Approach.COMBINED: rank_with_rules(
            CombinedRanker.learn(training, past_knowledge, enrich), today.expert_rules, test
        ),
        Approach.RULES: Predictor(rules, past_knowledge).rank(test),
        Approach.RULES_SIMULATED: Predictor(rules, Knowledge(expert_rules=simulated_rules)).rank(test),
        Approach.CASES: Predictor(cases, past_knowledge).rank(test),
    }
    if today.expert_rules:
        ranked[Approach.RULES_OWN] = rank_with_rules(rules, today.expert_rules, test)
    accounts = {approach: [ranking.accounts for ranking in rankings] for approach, rankings in ranked.items()}
    accounts[Approach.TOP_CASES] = cases.nearest(test, RANKS[-1])
    accounts[Approach.LAST_ACCOUNT] = baseline.rank(test)
    return RunPredictions(
        folds,
        enrich,
        accounts,
        [not baseline.knows_supplier(line) for line in test],
        cases.weights,
        simulated_rules,
    )


def _describe_run(predictions: RunPredictions, lines: Sequence[Line]) -> Run:
    folds = predictions.folds
    sizes = len(folds.training), len(folds.validation), len(folds.test)
    return Run(
        folds.test_fold,
        *sizes,
        *date_range(lines_at(lines, folds.test)),
        predictions.case_weights,
        len(predictions.simulated_rules),
    )


def _scores(runs_predictions: Sequence[RunPredictions], lines: Sequence[Line]) -> tuple[Score, ...]:
    """The mean and deviation of hits@k over the runs, for each enrichment level and approach."""
    hits = defaultdict(list)
    new_supplier_hits: dict[tuple[Enrichment, Approach], list[bool]] = defaultdict(list)
    for predictions in runs_predictions:
        test = lines_at(lines, predictions.folds.test)
        checkable_rows = [row for row, line in enumerate(test) if has_ground_truth(line)]
        for approach, accounts in predictions.accounts.items() if checkable_rows else ():
            right = np.array(
                [[test[row].account in accounts[row][:k] for k in RANKS] for row in checkable_rows]
            )
            hits[predictions.enrich, approach].append(right.mean(axis=0))
            new_supplier_hits[predictions.enrich, approach] += right[
                np.array(predictions.new_supplier)[checkable_rows], 0
            ].tolist()
    return tuple(
        Score(
            approach,
            enrich,
            dict(zip(RANKS, np.mean(run_hits, axis=0).tolist(), strict=True)),
            dict(zip(RANKS, np.std(run_hits, axis=0, ddof=len(run_hits) > 1).tolist(), strict=True)),
            share(new_supplier_hits[enrich, approach]),
        )
        for enrich in Enrichment
        for approach in Approach
        if (run_hits := hits[enrich, approach])
    )
