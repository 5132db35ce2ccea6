"""Walk-forward validation: suggest for a day's invoices, learn how they were booked, and go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.evaluate.baseline import LastAccountBaseline
from kontier.evaluate.parallel import run_trials
from kontier.evaluate.point_in_time import knowledge_as_of, rank_with_rules, update_ranker
from kontier.evaluate.splits import FIRST_TEST_FOLD, FOLDS, day_starts, even_cuts
from kontier.predict.combined import CombinedRanker


@dataclass(frozen=True, slots=True)
class ReplaySchedule:
    """The size of a replay: at most so many of the newest `lines`, in so many `steps`.

    The steps are grouped into `stages`. Each stage trains from scratch, so that stages can run in parallel.
    """

    lines: int
    steps: int
    stages: int


DAILY = ReplaySchedule(lines=1_000_000, steps=1_000, stages=8)
QUICK = ReplaySchedule(lines=2_400, steps=24, stages=2)


@dataclass(frozen=True, slots=True)
class ReplayOutcome:
    """What was suggested for the line in `row`, during the step that began at row `step`."""

    row: int
    step: int
    accounts: list[str]
    probability: float
    sure: bool
    last_account: str
    new_supplier: bool


def replay(
    lines: list[Line], knowledge: Knowledge, schedule: ReplaySchedule, progress: Progress, workers: int | None
) -> list[ReplayOutcome]:
    """Replay the newer half or so of the lines, which the comparison of methods tests too."""
    start = max(len(lines) * (FIRST_TEST_FOLD - 1) // FOLDS, len(lines) - schedule.lines)
    steps = even_cuts(day_starts(lines, start, schedule.stages), len(lines), schedule.steps)
    stages = even_cuts(np.array(steps[:-1]), len(lines), schedule.stages)
    trials = [
        partial(_replay_stage, knowledge, [step for step in steps if first <= step <= end])
        for first, end in pairwise(stages)
    ]
    stage_outcomes = run_trials(trials, lines, ProgressStep.REPLAYING, progress, workers)
    return [outcome for stage in stage_outcomes for outcome in stage]


def _replay_stage(today: Knowledge, cuts: Sequence[int], lines: list[Line]) -> list[ReplayOutcome]:
    """Train on all lines before the first cut, then suggest and learn step by step."""
    past, outcomes = lines[: cuts[0]], []
    ranker, baseline = CombinedRanker.learn(past, knowledge_as_of(past, today)), LastAccountBaseline(past)
    for start, end in pairwise(cuts):
        day = lines[start:end]
        ranking = zip(day, rank_with_rules(ranker, today.expert_rules, day), baseline.rank(day), strict=True)
        for row, (line, ranked, baseline_accounts) in enumerate(ranking, start):
            probability = ranked.probabilities[0]
            outcomes.append(
                ReplayOutcome(
                    row,
                    start,
                    ranked.accounts[:3],
                    probability,
                    ranked.sure,
                    baseline_accounts[0],
                    not baseline.knows_supplier(line),
                )
            )
        ranker = update_ranker(ranker, day, today)
        baseline.learn(day)
    return outcomes
