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
from kontier.evaluate.figures import dates, share
from kontier.evaluate.habit import Habit
from kontier.evaluate.hindsight import can_judge, known_after, rank_with_rules
from kontier.evaluate.splits import Folds, pick, runs
from kontier.evaluate.workers import spread
from kontier.predict.cases import CaseRanker
from kontier.predict.combined import CombinedRanker
from kontier.predict.predictor import Predictor
from kontier.predict.proposals import propose
from kontier.predict.ranking import Ranked
from kontier.predict.rules import RuleRanker


@dataclass(frozen=True, slots=True)
class Answers:
    """Each approach's accounts for each line of a run's test fold, and what the validation fold led to."""

    folds: Folds
    enrich: Enrichment
    accounts: dict[Approach, list[list[str]]]
    new_supplier: list[bool]
    case_weights: CaseWeights
    simulated: tuple[ExpertRule, ...]


def compare(lines: list[Line], knowledge: Knowledge, progress: Progress, workers: int | None) -> Comparison:
    """The paper's Table 2, and the same runs on shuffled invoices."""
    ordered = [partial(answer, knowledge, folds, enrich) for folds in runs(lines) for enrich in Enrichment]
    shuffled = [partial(answer, knowledge, folds, Enrichment.FULL) for folds in runs(lines, shuffled=True)]
    found = spread([*ordered, *shuffled], lines, ProgressStep.COMPARING_METHODS, progress, workers)
    honest = found[: len(ordered)]
    return Comparison(
        tuple(_run(each, lines) for each in honest if each.enrich is Enrichment.FULL),
        _scores(honest, lines),
        _scores(found[len(ordered) :], lines),
    )


def answer(today: Knowledge, folds: Folds, enrich: Enrichment, lines: list[Line]) -> Answers:
    """One run at one enrichment level."""
    training, test = pick(lines, folds.training), pick(lines, folds.test)
    validation = list(filter(can_judge, pick(lines, folds.validation)))
    then, habit = known_after(training, today), Habit(training)
    rules, cases = RuleRanker(training, then, enrich), CaseRanker(training, then, enrich)
    cases.weights = cases.search_weights(validation)
    simulated = propose(training, validation, Predictor(rules, then).rank(validation, 1), then)
    ranked: dict[Approach, list[Ranked]] = {
        Approach.COMBINED: rank_with_rules(
            CombinedRanker.learn(training, then, enrich), today.expert_rules, test
        ),
        Approach.RULES: Predictor(rules, then).rank(test),
        Approach.RULES_SIMULATED: Predictor(rules, Knowledge(expert_rules=simulated)).rank(test),
        Approach.CASES: Predictor(cases, then).rank(test),
    }
    if today.expert_rules:
        ranked[Approach.RULES_OWN] = rank_with_rules(rules, today.expert_rules, test)
    accounts = {approach: [one.accounts for one in each] for approach, each in ranked.items()}
    accounts[Approach.TOP_CASES] = cases.nearest(test, RANKS[-1])
    accounts[Approach.LAST_ACCOUNT] = habit.rank(test)
    return Answers(
        folds, enrich, accounts, [not habit.knows(line) for line in test], cases.weights, simulated
    )


def _run(answers: Answers, lines: Sequence[Line]) -> Run:
    folds = answers.folds
    sizes = len(folds.training), len(folds.validation), len(folds.test)
    return Run(
        folds.test_fold, *sizes, *dates(pick(lines, folds.test)), answers.case_weights, len(answers.simulated)
    )


def _scores(found: Sequence[Answers], lines: Sequence[Line]) -> tuple[Score, ...]:
    hits = defaultdict(list)
    newcomers: dict[tuple[Enrichment, Approach], list[bool]] = defaultdict(list)
    for answers in found:
        test = pick(lines, answers.folds.test)
        judges = [row for row, line in enumerate(test) if can_judge(line)]
        for approach, accounts in answers.accounts.items() if judges else ():
            right = np.array([[test[row].account in accounts[row][:k] for k in RANKS] for row in judges])
            hits[answers.enrich, approach].append(right.mean(axis=0))
            newcomers[answers.enrich, approach] += right[np.array(answers.new_supplier)[judges], 0].tolist()
    return tuple(
        Score(
            approach,
            enrich,
            dict(zip(RANKS, np.mean(each, axis=0).tolist(), strict=True)),
            dict(zip(RANKS, np.std(each, axis=0, ddof=len(each) > 1).tolist(), strict=True)),
            share(newcomers[enrich, approach]),
        )
        for enrich in Enrichment
        for approach in Approach
        if (each := hits[enrich, approach])
    )
