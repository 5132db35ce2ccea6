"""Local search around a fitting assignment: redistribute the items of two classes, for many such pairs.

This finds more probable assignments, and shows how easily each item could be in another class.
"""

import numpy as np

from kontier.reconcile import subset_sum
from kontier.reconcile.knapsack import Floats, Integers, Knapsack

_SWEEPS = 4
_LIST_LENGTH = 512
_PAIRS_PER_CLASS = 2


def improve_assignment(
    knapsack: Knapsack, log_odds: Floats, assignment: Integers, effort: float, random: np.random.Generator
) -> tuple[Floats, Integers]:
    """Probabilities by class and item from the neighbouring assignments, and the best one met on the way."""
    average = np.zeros(log_odds.shape)
    items = np.arange(len(assignment))
    for sweep in range(_SWEEPS):
        first, second = _promising_pairs(knapsack, log_odds, assignment, random)
        inside = (assignment == first[:, None]) | (assignment == second[:, None])
        pair_log_odds = np.where(
            inside, np.clip(log_odds[first] - log_odds[second], -40, 40), subset_sum.ABSENT
        )
        lengths = np.full(len(first), int(_LIST_LENGTH * effort))
        subset_sums = subset_sum.search_subsets(
            knapsack.amounts, pair_log_odds, knapsack.totals[first], knapsack.tolerance, lengths
        )

        pair, item = inside.nonzero()
        in_first = assignment[item] == first[pair]
        moving = np.clip(subset_sums.log_odds[pair, item], -30, 30) * np.where(in_first, -1, 1)
        odds = np.zeros(log_odds.shape)
        odds[np.where(in_first, second[pair], first[pair]), item] = np.exp(moving)
        odds[assignment, items] = 1
        average += (sweep + 1) * odds / odds.sum(axis=0)

        redistributed = np.where(
            inside, np.where(subset_sums.chosen, first[:, None], second[:, None]), assignment
        )
        better = _apply_improvements(knapsack, log_odds, assignment, redistributed)
        if better is assignment and (sweep or len(log_odds) <= 2 * _PAIRS_PER_CLASS + 1):
            break
        assignment = better
    return average / average.sum(axis=0), assignment


def _promising_pairs(
    knapsack: Knapsack, log_odds: Floats, assignment: Integers, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """The pairs of classes whose items would most readily change places."""
    classes = len(log_odds)
    members = np.eye(classes)[assignment]
    readiness = np.exp(np.minimum(log_odds - log_odds[assignment, np.arange(len(assignment))], 0) / 2)
    attraction = readiness @ members
    amount = np.unique(np.abs(knapsack.amounts), return_inverse=True)[1]
    has_amount = np.zeros((classes, len(amount)))
    has_amount[assignment, amount] = 1
    affinity = (attraction * attraction.T + (attraction + attraction.T) / 10) * (
        1 + 100 * (has_amount @ has_amount.T > 0)
    )
    first, second = np.triu_indices(classes, 1)
    score = affinity[first, second] * random.exponential(size=len(first))
    best = np.argsort(-score, kind="stable")[: _PAIRS_PER_CLASS * classes]
    return first[best], second[best]


def _apply_improvements(
    knapsack: Knapsack, log_odds: Floats, assignment: Integers, redistributed: Integers
) -> Integers:
    """Apply the redistributions that raise the probability, best first, as long as all totals still fit."""
    items = np.arange(len(assignment))
    gains = (log_odds[redistributed, items] - log_odds[assignment, items]).sum(axis=1)
    result, touched = assignment, set[int]()
    for row in np.argsort(-gains, kind="stable")[: (gains > 1e-9).sum()]:
        moved = redistributed[row] != assignment
        classes = {*redistributed[row, moved].tolist(), *assignment[moved].tolist()}
        trial = np.where(moved, redistributed[row], result)
        if not classes & touched and knapsack.totals_met(trial).all():
            result, touched = trial, touched | classes
    return result
