"""Self-training: learn from the settled lines, solve the others, and repeat while more lines settle.

With the A* solver there is a single pass, as in Panichi and Lazzeri.
"""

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
from kontier.reconcile import signal_weights, steps
from kontier.reconcile.amount_roles import RoleCounts, roles_of
from kontier.reconcile.knapsack import Floats
from kontier.reconcile.matching import Match
from kontier.reconcile.questions import with_questions
from kontier.reconcile.steps import ClassifierFunction

Learner = Callable[[Sequence[Line]], ClassifierFunction]
"""Trains a classifier on booked lines."""

_MAX_ROUNDS = 4
_FOLDS = 2
_FINAL_PROBABILITY = 0.995
"""An invoice whose lines are all this probable is not solved again."""
_MIN_GROWTH_PER_ROUND = 0.06
_CALIBRATION_LINES = 800
_MIN_INVOICES_FOR_CALIBRATION = 30
_INCREMENTAL_HISTORY_RATIO = 4
"""A history this many times as long as the new lines is learned once, and they are added to its model."""
_UNSOLVED = InvoiceResult((), Decimal(0))


@dataclass(slots=True, eq=False)
class SolvedMatch:
    """One invoice's outcome, and the odds that led to it."""

    match: Match
    odds: Floats
    outcome: InvoiceResult

    def settled_accounts(self) -> list[str]:
        """Each line's account if it may be learned from, or else ""."""
        if self.outcome is _UNSOLVED:
            return self.match.forced()
        return steps.settled_accounts(self.match, self.outcome)


def make_learner(history: Sequence[Line], knowledge: Knowledge) -> Learner:
    """A function that trains Kontier's own classifier on this history plus the lines it is given."""

    def ranker(lines: Sequence[Line]) -> CombinedRanker:
        return CombinedRanker.learn(sorted(lines, key=_chronological_key), knowledge, replay=False)

    history_ranker = cache(lambda: ranker(history))

    def learn(lines: Sequence[Line]) -> ClassifierFunction:
        if len(history) > _INCREMENTAL_HISTORY_RATIO * len(lines):
            return history_ranker().with_lines(sorted(lines, key=_chronological_key)).odds
        return ranker([*history, *lines]).odds

    return learn


def reconcile(
    pairings: Sequence[Pairing], learn: Learner, solver: Solver = Solver.DEFAULT, progress: Progress = silent
) -> tuple[list[SolvedMatch], int]:
    """Solve all pairings. Returns a result for each, and the number of rounds taken."""
    matches = steps.match_all(pairings, progress)
    results = [
        SolvedMatch(match, match.even_odds(), match.solve() if match.unique else _UNSOLVED)
        for match in matches
    ]
    undecided = [result for result in results if not result.match.unique]
    rounds = 1
    if undecided and solver is Solver.ASTAR:
        _single_pass_with_astar(matches, undecided, learn, progress)
    elif undecided:
        rounds = _SelfTrainer(results, learn, progress).run(undecided)
    for result in results:
        result.outcome = with_questions(result.match, result.odds, result.outcome)
    return results, rounds


def _single_pass_with_astar(
    matches: Sequence[Match], undecided: Sequence[SolvedMatch], learn: Learner, progress: Progress
) -> None:
    """Train once on the wholly matched invoices, and validate the others' pseudo-labels with A*."""
    progress(ProgressStep.LEARNING_SETTLED, 0, 0)
    undecided_matches = [result.match for result in undecided]
    odds = steps.infer(learn(steps.matched_lines(matches, whole_invoices=True)), undecided_matches)
    _update_results(undecided, odds, steps.validate_by_astar(undecided_matches, odds, progress=progress))


class _SelfTrainer:
    """The self-training loop. Two folds take turns, so that no classifier predicts an invoice it learned."""

    def __init__(self, results: Sequence[SolvedMatch], learn: Learner, progress: Progress) -> None:
        self._results = results
        self._learn = learn
        self._progress = progress
        multi_account = [
            result for result in results if len(result.match.accounts) > 1 or not result.match.unique
        ]
        roles = roles_of([result.match.pairing.lines for result in multi_account])
        self._roles = dict(zip(multi_account, roles, strict=True))
        self._calibration_set = _choose_calibration_set(multi_account)

    def run(self, undecided: Sequence[SolvedMatch]) -> int:
        """Solve a fold again whenever there is notably more to learn from. Returns the rounds made."""
        by_size = sorted(undecided, key=lambda result: len(result.odds))
        last_training_size = [-1] * _FOLDS
        for turn in range(_FOLDS * _MAX_ROUNDS):
            fold = list(filter(_in_doubt, by_size[turn % _FOLDS :: _FOLDS]))
            held_out = {*fold, *self._calibration_set}
            others = {result: result.settled_accounts() for result in self._results if result not in held_out}
            training_size = sum(bool(account) for accounts in others.values() for account in accounts)
            if fold and training_size > last_training_size[turn % _FOLDS] * (1 + _MIN_GROWTH_PER_ROUND):
                last_training_size[turn % _FOLDS] = training_size
                odds = self._fold_odds(fold, others)
                _update_results(
                    fold, odds, steps.validate([result.match for result in fold], odds, self._progress)
                )
            elif turn >= _FOLDS:
                return (turn + 1) // _FOLDS
        return _MAX_ROUNDS

    def _fold_odds(
        self, fold: Sequence[SolvedMatch], others: Mapping[SolvedMatch, Sequence[str]]
    ) -> list[Floats]:
        """The fold's odds: train on the other invoices, and fit the signal weights on the calibration set."""
        self._progress(ProgressStep.LEARNING_SETTLED, 0, 0)
        lines = [
            line for result, accounts in others.items() for line in steps.labelled(result.match, accounts)
        ]
        pinned = [line for result in fold for line in result.match.pairing.lines if line.account]
        classifier = self._learn(lines + pinned)
        counts = RoleCounts(
            pair
            for result, roles in self._roles.items()
            if result in others
            for pair in zip(roles, others[result], strict=True)
        )

        def signals(results: Sequence[SolvedMatch], *, every_line: bool) -> list[Floats]:
            odds = steps.infer(classifier, [result.match for result in results], every_line=every_line)
            roles = (counts.evidence(self._roles[result], result.match.accounts) for result in results)
            return list(map(signal_weights.stack_signals, odds, roles))

        truths = (
            np.array(list(map(result.match.accounts.index, result.settled_accounts())))
            for result in self._calibration_set
        )
        weights = signal_weights.fit_weights(
            zip(signals(self._calibration_set, every_line=True), truths, strict=True)
        )
        return [
            signal_weights.combine_signals(values, weights, result.match.pairing.lines)
            for result, values in zip(fold, signals(fold, every_line=False), strict=True)
        ]


def _choose_calibration_set(multi_account: Sequence[SolvedMatch]) -> list[SolvedMatch]:
    """Choose proven invoices to hold out for fitting signal weights; none if all are needed for training."""
    proven = [
        result
        for result in multi_account
        if result.match.unique
        and len(result.odds) > 1
        and {*result.match.forced()} <= {*result.match.accounts}
    ]
    if len(proven) < _MIN_INVOICES_FOR_CALIBRATION:
        return []
    line_count = sum(len(result.odds) for result in proven)
    return proven[:: max(3, line_count // _CALIBRATION_LINES)]


def _update_results(
    results: Sequence[SolvedMatch], odds: Sequence[Floats], outcomes: Sequence[InvoiceResult]
) -> None:
    for result, invoice_odds, outcome in zip(results, odds, outcomes, strict=True):
        result.odds, result.outcome = invoice_odds, outcome


def _in_doubt(result: SolvedMatch) -> bool:
    """Whether an invoice is unsolved, or has a line that another round might change."""
    return result.outcome is _UNSOLVED or any(
        0 < finding.probability < _FINAL_PROBABILITY for finding in result.outcome.findings
    )


def _chronological_key(line: Line) -> tuple[datetime.date, int]:
    return line.date or datetime.date.max, line.id
