"""The steps put together: once as in the paper, or repeated until nothing more is gained."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, silent
from kontier.domain.reconciliation import Outcome, Pairing, Solver
from kontier.predict.combined import CombinedRanker
from kontier.reconcile import steps
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match
from kontier.reconcile.questions import with_questions
from kontier.reconcile.steps import Classifier

Learner = Callable[[Sequence[Line]], Classifier]
"""Trains a classifier on booked lines."""

_MOST_ROUNDS = 4
_FOLDS = 2
_BEYOND_DOUBT = 0.995
_WORTH_A_ROUND = 0.005


@dataclass(slots=True, eq=False)
class Result:
    """One invoice's outcome, and the odds that led to it."""

    match: Match
    odds: Floats
    outcome: Outcome


def predictor(history: Sequence[Line], knowledge: Knowledge) -> Learner:
    """Kontier's own classifier, which knows this history as well as what it is taught."""

    def learn(lines: Sequence[Line]) -> Classifier:
        known = sorted([*history, *lines], key=lambda line: (line.date or datetime.date.max, line.id))
        return CombinedRanker.learn(known, knowledge, replay=False).odds

    return learn


def reconcile(
    pairings: Sequence[Pairing], learn: Learner, solver: Solver = Solver.DEFAULT, progress: Progress = silent
) -> tuple[list[Result], int]:
    """A result per pairing, and the number of rounds that it took."""
    matches = steps.match_all(pairings, progress)
    paper = solver is Solver.ASTAR

    def first(lines: Sequence[Line], among: Sequence[Sequence[str]]) -> Sequence[Floats]:
        progress("Learning from the matched lines", 0, 0)
        return learn(steps.matched_lines(matches, whole_invoices=paper))(lines, among)

    odds = steps.infer(first, matches)
    outcomes = (
        steps.validate_by_astar(matches, odds, progress=progress)
        if paper
        else steps.validate(matches, odds, progress)
    )
    results = list(map(Result, matches, odds, outcomes))
    rounds = 1
    while not paper and rounds < _MOST_ROUNDS and any(map(_in_doubt, results)):
        rounds += 1
        if _repeat(results, learn, progress) < _WORTH_A_ROUND * sum(
            len(each.odds) for each in results if not each.match.unique
        ):
            break
    for each in results:
        each.outcome = with_questions(each.match, each.odds, each.outcome)
    return results, rounds


def _repeat(results: Sequence[Result], learn: Learner, progress: Progress) -> int:
    """Solve the doubtful invoices again, each with a classifier that has not learned its guesses."""
    before = _settled(results)
    doubtful = list(filter(_in_doubt, results))
    for fold in filter(None, (doubtful[start::_FOLDS] for start in range(_FOLDS))):
        progress("Learning from the settled lines", 0, 0)
        held_out, matches = set(fold), [each.match for each in fold]
        others = [each for each in results if each not in held_out]
        lines = steps.settled_lines([each.match for each in others], [each.outcome for each in others])
        odds = steps.infer(learn(lines + steps.matched_lines(matches)), matches)
        for each, its, outcome in zip(fold, odds, steps.validate(matches, odds, progress), strict=True):
            each.odds, each.outcome = its, outcome
    return _settled(results) - before


def _in_doubt(result: Result) -> bool:
    return not result.match.unique and any(
        0 < each.probability < _BEYOND_DOUBT for each in result.outcome.findings
    )


def _settled(results: Sequence[Result]) -> int:
    return sum(finding.status.settled for each in results for finding in each.outcome.findings)
