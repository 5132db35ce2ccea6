"""Belief propagation for problems too big to count, with each total as one subset-sum factor."""

from dataclasses import dataclass

import numpy as np

from kontier.reconcile import subset_sum
from kontier.reconcile.knapsack import Flags, Floats, Integers, Knapsack

_SWEEPS_BEFORE_DECIMATION = 10
_FIRST_LIST_LENGTH = 128
_MAX_LIST_LENGTH = 1024
_DAMPING = 0.3
_AVERAGE_DECAY = 0.7
_MESSAGE_WEIGHT = 0.8
"""Totals that compete for the same items repeat each other's evidence, so each counts for less than 1."""


@dataclass(frozen=True, slots=True, eq=False)
class Beliefs:
    """Probabilities by class and item, and an assignment that adds up, if any.

    `disagreement` runs from 0, where the totals agreed at once, to 1, where they never did.
    """

    probabilities: Floats
    disagreement: float
    assignment: Integers | None


def propagate(knapsack: Knapsack, allowed: Flags, log_odds: Floats, effort: float) -> Beliefs:
    """Pass messages between totals and items until an assignment fits.

    If none does, fix the surest totals' subsets a few at a time (decimation).

    `allowed` and `log_odds` have a row per class.
    """
    graph = _FactorGraph(knapsack, allowed.copy(), log_odds)
    average = np.zeros(log_odds.shape)
    assignment = None
    for sweep in range(_SWEEPS_BEFORE_DECIMATION):
        graph.sweep(int(min(_FIRST_LIST_LENGTH << sweep, _MAX_LIST_LENGTH) * effort))
        average = _AVERAGE_DECAY * average + graph.beliefs()
        if (assignment := graph.assignment()) is not None:
            break
    while assignment is None and graph.decimate():
        graph.sweep(int(_MAX_LIST_LENGTH * effort))
        assignment = graph.assignment()
    return Beliefs(average / average.sum(axis=0), sweep / (_SWEEPS_BEFORE_DECIMATION - 1), assignment)


class _FactorGraph:
    """The state of belief propagation: a factor per total, a variable per item, and their messages."""

    def __init__(self, knapsack: Knapsack, allowed: Flags, log_odds: Floats) -> None:
        self.knapsack = knapsack
        self.allowed = allowed
        self.log_odds = log_odds
        self.messages = np.zeros(log_odds.shape)
        self.unfixed = (allowed & (allowed.sum(axis=0) > 1)).any(axis=1)
        self.chosen = allowed & ~self.unfixed[:, None]
        self.subset_probability = np.zeros(len(allowed))

    def sweep(self, length: int) -> None:
        """Update the message of each unfixed total, given the messages of the others."""
        rows = self.unfixed.nonzero()[0]
        cavity_log_odds = _one_versus_rest(self._log_beliefs()) - _MESSAGE_WEIGHT * self.messages
        cavity_log_odds = np.where(self.allowed, cavity_log_odds, subset_sum.ABSENT)[rows]
        lengths = np.where(self.subset_probability[rows] > 0.99, min(2 * _FIRST_LIST_LENGTH, length), length)
        subset_sums = subset_sum.search_subsets(
            self.knapsack.amounts,
            cavity_log_odds,
            self.knapsack.totals[rows],
            self.knapsack.tolerance,
            lengths,
        )
        new_messages = np.clip(subset_sums.log_odds - cavity_log_odds, -20, 20)
        self.messages[rows] = _DAMPING * self.messages[rows] + (1 - _DAMPING) * new_messages
        self.chosen[rows] = subset_sums.chosen & subset_sums.has_match[:, None]
        self.subset_probability[rows] = np.where(
            subset_sums.has_match, np.maximum(subset_sums.subset_probability, 1e-12), 0
        )

    def beliefs(self) -> Floats:
        """The current probabilities by class and item."""
        log_beliefs = self._log_beliefs()
        weights = np.exp(log_beliefs - log_beliefs.max(axis=0))
        beliefs: Floats = weights / weights.sum(axis=0)
        return beliefs

    def assignment(self) -> Integers | None:
        """The chosen subsets, with beliefs deciding where they overlap or leave gaps, if that adds up."""
        beliefs = self.beliefs()
        for claims in (self.chosen * (1 + self.subset_probability[:, None]) + beliefs / 2, beliefs):
            assignment: Integers = claims.argmax(axis=0)
            if self.knapsack.totals_met(assignment).all():
                return assignment
        return None

    def decimate(self) -> bool:
        """Fix the chosen subsets of the surest third of the unfixed totals; False at a dead end."""
        rows = (self.unfixed & (self.subset_probability > 0)).nonzero()[0]
        support = np.where(self.chosen[rows], np.log(self.beliefs()[rows] + 1e-9), 0).sum(axis=1)
        surest = rows[np.argsort(-np.log(self.subset_probability[rows]) - support, kind="stable")]
        for row in surest[: max(self.unfixed.sum() // 3, 1)]:
            if self.allowed[row, self.chosen[row]].all():
                self.allowed[:, self.chosen[row]] = False
                self.allowed[row] = self.chosen[row]
                self.unfixed[row] = False
        return bool(len(rows) and self.unfixed.any() and self.allowed.any(axis=0).all())

    def _log_beliefs(self) -> Floats:
        return np.where(self.allowed, self.log_odds + _MESSAGE_WEIGHT * self.messages, subset_sum.ABSENT)


def _one_versus_rest(log_beliefs: Floats) -> Floats:
    """The log-odds of each class against all the others, for each item."""
    log_beliefs = log_beliefs - log_beliefs.max(axis=0)
    weights = np.exp(np.maximum(log_beliefs, -100))
    best_class = log_beliefs.argmax(axis=0), np.arange(log_beliefs.shape[1])
    weights[best_class] = 0
    runners_up = weights.sum(axis=0)
    rest = runners_up - weights + 1
    rest[best_class] = runners_up
    odds: Floats = np.clip(log_beliefs - np.log(rest + 1e-30), -40, 40)
    return odds
