"""The steps put together: once as in the paper, or repeated until nothing more is gained."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.reconciliation import InvoiceResult, Pairing, Solver
from kontier.predict.combined import CombinedRanker
from kontier.reconcile import steps, weighing
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match
from kontier.reconcile.questions import with_questions
from kontier.reconcile.roles import RoleCounts, roles_of
from kontier.reconcile.steps import Classifier

Learner = Callable[[Sequence[Line]], Classifier]
"""Trains a classifier on booked lines."""

_MOST_ROUNDS = 4
_FOLDS = 2
_BEYOND_DOUBT = 0.995
_WORTH_A_ROUND = 0.06
_JUDGED_LINES = 800
_FEWEST_TO_SPARE = 30
_LONG_HISTORY = 4
_UNSOLVED = InvoiceResult((), Decimal(0))


@dataclass(slots=True, eq=False)
class Result:
    """One invoice's outcome, and the odds that led to it."""

    match: Match
    odds: Floats
    outcome: InvoiceResult

    def known(self) -> list[str]:
        """Each line's account as far as it may be learned from, or an empty text."""
        if self.outcome is _UNSOLVED:
            return self.match.forced()
        return steps.settled_accounts(self.match, self.outcome)


def predictor(history: Sequence[Line], knowledge: Knowledge) -> Learner:
    """Kontier's own classifier, which knows this history as well as what it is taught."""

    def ranker(lines: Sequence[Line]) -> CombinedRanker:
        return CombinedRanker.learn(sorted(lines, key=_in_time), knowledge, replay=False)

    on_history = cache(lambda: ranker(history))

    def learn(lines: Sequence[Line]) -> Classifier:
        if len(history) > _LONG_HISTORY * len(lines):
            return on_history().with_lines(sorted(lines, key=_in_time)).odds
        return ranker([*history, *lines]).odds

    return learn


def reconcile(
    pairings: Sequence[Pairing], learn: Learner, solver: Solver = Solver.DEFAULT, progress: Progress = silent
) -> tuple[list[Result], int]:
    """A result per pairing, and the number of rounds that it took."""
    matches = steps.match_all(pairings, progress)
    results = [Result(each, each.even_odds(), each.solve() if each.unique else _UNSOLVED) for each in matches]
    open_ones = [each for each in results if not each.match.unique]
    rounds = 1
    if open_ones and solver is Solver.ASTAR:
        _as_in_the_paper(matches, open_ones, learn, progress)
    elif open_ones:
        rounds = _Rounds(results, learn, progress).run(open_ones)
    for each in results:
        each.outcome = with_questions(each.match, each.odds, each.outcome)
    return results, rounds


def _as_in_the_paper(
    matches: Sequence[Match], open_ones: Sequence[Result], learn: Learner, progress: Progress
) -> None:
    progress(ProgressStep.LEARNING_SETTLED, 0, 0)
    asked = [each.match for each in open_ones]
    odds = steps.infer(learn(steps.matched_lines(matches, whole_invoices=True)), asked)
    _keep(open_ones, odds, steps.validate_by_astar(asked, odds, progress=progress))


class _Rounds:
    """The open invoices take turns in two folds, so that none is judged by a classifier that learned it."""

    def __init__(self, results: Sequence[Result], learn: Learner, progress: Progress) -> None:
        self._results = results
        self._learn = learn
        self._progress = progress
        split = [each for each in results if len(each.match.accounts) > 1 or not each.match.unique]
        self._roles = dict(zip(split, roles_of([each.match.pairing.lines for each in split]), strict=True))
        self._judges = _judges(split)

    def run(self, open_ones: Sequence[Result]) -> int:
        """Solve a fold again whenever there is notably more to learn from. Returns the rounds made."""
        by_size = sorted(open_ones, key=lambda each: len(each.odds))
        taught = [-1] * _FOLDS
        for turn in range(_FOLDS * _MOST_ROUNDS):
            fold = list(filter(_in_doubt, by_size[turn % _FOLDS :: _FOLDS]))
            held_out = {*fold, *self._judges}
            others = {each: each.known() for each in self._results if each not in held_out}
            known = sum(bool(account) for accounts in others.values() for account in accounts)
            if fold and known > taught[turn % _FOLDS] * (1 + _WORTH_A_ROUND):
                taught[turn % _FOLDS] = known
                odds = self._odds(fold, others)
                _keep(fold, odds, steps.validate([each.match for each in fold], odds, self._progress))
            elif turn >= _FOLDS:
                return (turn + 1) // _FOLDS
        return _MOST_ROUNDS

    def _odds(self, fold: Sequence[Result], others: Mapping[Result, Sequence[str]]) -> list[Floats]:
        """Train on the others' accounts, weigh the evidence on the judges, and apply it to the fold."""
        self._progress(ProgressStep.LEARNING_SETTLED, 0, 0)
        lines = [line for each, accounts in others.items() for line in steps.labelled(each.match, accounts)]
        pinned = [line for each in fold for line in each.match.pairing.lines if line.account]
        classifier = self._learn(lines + pinned)
        counts = RoleCounts(
            pair
            for each, roles in self._roles.items()
            if each in others
            for pair in zip(roles, others[each], strict=True)
        )

        def signals(results: Sequence[Result], *, every_line: bool) -> list[Floats]:
            odds = steps.infer(classifier, [each.match for each in results], every_line=every_line)
            roles = (counts.evidence(self._roles[each], each.match.accounts) for each in results)
            return list(map(weighing.signals, odds, roles))

        truths = (np.array(list(map(each.match.accounts.index, each.known()))) for each in self._judges)
        weights = weighing.fit(zip(signals(self._judges, every_line=True), truths, strict=True))
        return [
            weighing.odds(values, weights, each.match.pairing.lines)
            for each, values in zip(fold, signals(fold, every_line=False), strict=True)
        ]


def _judges(split: Sequence[Result]) -> list[Result]:
    """Some of the invoices that the amounts settle; none where every one is needed to learn from."""
    proven = [
        each
        for each in split
        if each.match.unique and len(each.odds) > 1 and {*each.match.forced()} <= {*each.match.accounts}
    ]
    lines = sum(len(each.odds) for each in proven)
    return list(proven[:: max(3, lines // _JUDGED_LINES)]) if len(proven) >= _FEWEST_TO_SPARE else []


def _keep(results: Sequence[Result], odds: Sequence[Floats], outcomes: Sequence[InvoiceResult]) -> None:
    for each, its, outcome in zip(results, odds, outcomes, strict=True):
        each.odds, each.outcome = its, outcome


def _in_doubt(result: Result) -> bool:
    return result.outcome is _UNSOLVED or any(
        0 < each.probability < _BEYOND_DOUBT for each in result.outcome.findings
    )


def _in_time(line: Line) -> tuple[datetime.date, int]:
    return line.date or datetime.date.max, line.id
