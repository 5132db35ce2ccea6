"""Belief propagation for problems too big to count, with each total as one subset-sum factor."""

from dataclasses import dataclass

import numpy as np

from kontier.reconcile import subsets
from kontier.reconcile.knapsack import Flags, Floats, Integers, Knapsack

_FREE_SWEEPS = 10
_FIRST_LENGTH = 128
_LONGEST = 1024
_DAMPING = 0.3
_MEMORY = 0.7
_TRUST = 0.8
"""Totals that compete for the same items repeat each other's evidence, so each counts for less than 1."""


@dataclass(frozen=True, slots=True, eq=False)
class Beliefs:
    """Probabilities by class and item, and an assignment that adds up, if any.

    `doubt` runs from 0, where the totals agreed at once, to 1, where they never did.
    """

    probabilities: Floats
    doubt: float
    assignment: Integers | None


def propagate(knapsack: Knapsack, allowed: Flags, log_odds: Floats, effort: float) -> Beliefs:
    """Let the totals and items inform each other; if they do not agree, settle the surest totals first.

    `allowed` and `log_odds` have a row per class.
    """
    graph = _Graph(knapsack, allowed.copy(), log_odds)
    average = np.zeros(log_odds.shape)
    assignment = None
    for sweep in range(_FREE_SWEEPS):
        graph.sweep(int(min(_FIRST_LENGTH << sweep, _LONGEST) * effort))
        average = _MEMORY * average + graph.beliefs()
        if (assignment := graph.assignment()) is not None:
            break
    while assignment is None and graph.settle_surest():
        graph.sweep(int(_LONGEST * effort))
        assignment = graph.assignment()
    return Beliefs(average / average.sum(axis=0), sweep / (_FREE_SWEEPS - 1), assignment)


class _Graph:
    def __init__(self, knapsack: Knapsack, allowed: Flags, log_odds: Floats) -> None:
        self.knapsack = knapsack
        self.allowed = allowed
        self.log_odds = log_odds
        self.messages = np.zeros(log_odds.shape)
        self.open = (allowed & (allowed.sum(axis=0) > 1)).any(axis=1)
        self.chosen = allowed & ~self.open[:, None]
        self.share = np.zeros(len(allowed))

    def sweep(self, length: int) -> None:
        """Ask each open total which items make it up, given what the others have said."""
        rows = self.open.nonzero()[0]
        asked = _against_the_rest(self._fields()) - _TRUST * self.messages
        asked = np.where(self.allowed, asked, subsets.ABSENT)[rows]
        lengths = np.where(self.share[rows] > 0.99, min(2 * _FIRST_LENGTH, length), length)
        answers = subsets.search(
            self.knapsack.amounts, asked, self.knapsack.totals[rows], self.knapsack.tolerance, lengths
        )
        news = np.clip(answers.log_odds - asked, -20, 20)
        self.messages[rows] = _DAMPING * self.messages[rows] + (1 - _DAMPING) * news
        self.chosen[rows] = answers.chosen & answers.found[:, None]
        self.share[rows] = np.where(answers.found, np.maximum(answers.share, 1e-12), 0)

    def beliefs(self) -> Floats:
        fields = self._fields()
        weights = np.exp(fields - fields.max(axis=0))
        beliefs: Floats = weights / weights.sum(axis=0)
        return beliefs

    def assignment(self) -> Integers | None:
        """The chosen subsets, with beliefs deciding where they overlap or leave gaps, if that adds up."""
        beliefs = self.beliefs()
        for claims in (self.chosen * (1 + self.share[:, None]) + beliefs / 2, beliefs):
            assignment: Integers = claims.argmax(axis=0)
            if self.knapsack.met(assignment).all():
                return assignment
        return None

    def settle_surest(self) -> bool:
        """Give a third of the open totals their chosen subsets for good; False at a dead end."""
        rows = (self.open & (self.share > 0)).nonzero()[0]
        backing = np.where(self.chosen[rows], np.log(self.beliefs()[rows] + 1e-9), 0).sum(axis=1)
        surest = rows[np.argsort(-np.log(self.share[rows]) - backing, kind="stable")]
        for row in surest[: max(self.open.sum() // 3, 1)]:
            if self.allowed[row, self.chosen[row]].all():
                self.allowed[:, self.chosen[row]] = False
                self.allowed[row] = self.chosen[row]
                self.open[row] = False
        return bool(len(rows) and self.open.any() and self.allowed.any(axis=0).all())

    def _fields(self) -> Floats:
        return np.where(self.allowed, self.log_odds + _TRUST * self.messages, subsets.ABSENT)


def _against_the_rest(fields: Floats) -> Floats:
    """The log-odds of each class against all the others, for each item."""
    fields = fields - fields.max(axis=0)
    weights = np.exp(np.maximum(fields, -100))
    leader = fields.argmax(axis=0), np.arange(fields.shape[1])
    weights[leader] = 0
    followers = weights.sum(axis=0)
    rest = followers - weights + 1
    rest[leader] = followers
    odds: Floats = np.clip(fields - np.log(rest + 1e-30), -40, 40)
    return odds
