"""Living through the history again: suggest for a day's invoices, learn how they were booked, go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep
from kontier.evaluate.habit import Habit
from kontier.evaluate.hindsight import caught_up, known_after, rank_with_rules
from kontier.evaluate.splits import FIRST_TEST_FOLD, FOLDS, day_starts, even_cuts
from kontier.evaluate.workers import spread
from kontier.predict.combined import CombinedRanker


@dataclass(frozen=True, slots=True)
class Pace:
    """At most so many of the newest `lines` are replayed, in so many `steps`. Each stage learns anew."""

    lines: int
    steps: int
    stages: int


DAILY = Pace(lines=1_000_000, steps=1_000, stages=8)
QUICK = Pace(lines=2_400, steps=24, stages=2)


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
    lines: list[Line], knowledge: Knowledge, pace: Pace, progress: Progress, workers: int | None
) -> list[ReplayOutcome]:
    """Replay the lines that the paper's protocol tests: the newer half or so."""
    start = max(len(lines) * (FIRST_TEST_FOLD - 1) // FOLDS, len(lines) - pace.lines)
    steps = even_cuts(day_starts(lines, start, pace.stages), len(lines), pace.steps)
    stages = even_cuts(np.array(steps[:-1]), len(lines), pace.stages)
    trials = [
        partial(_stage, knowledge, [step for step in steps if first <= step <= end])
        for first, end in pairwise(stages)
    ]
    found = spread(trials, lines, ProgressStep.REPLAYING, progress, workers)
    return [outcome for stage in found for outcome in stage]


def _stage(today: Knowledge, cuts: Sequence[int], lines: list[Line]) -> list[ReplayOutcome]:
    past, outcomes = lines[: cuts[0]], []
    ranker, habit = CombinedRanker.learn(past, known_after(past, today)), Habit(past)
    for start, end in pairwise(cuts):
        day = lines[start:end]
        ranking = zip(day, rank_with_rules(ranker, today.expert_rules, day), habit.rank(day), strict=True)
        for row, (line, ranked, usual) in enumerate(ranking, start):
            chance = ranked.probabilities[0]
            outcomes.append(
                ReplayOutcome(
                    row, start, ranked.accounts[:3], chance, ranked.sure, usual[0], not habit.knows(line)
                )
            )
        ranker = caught_up(ranker, day, today)
        habit.learn(day)
    return outcomes
