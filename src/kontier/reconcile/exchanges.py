"""How firm is an assignment that adds up? Deal the items of two classes again, for many pairs of classes."""

import numpy as np

from kontier.reconcile import subsets
from kontier.reconcile.knapsack import Floats, Integers, Knapsack

_SWEEPS = 4
_LENGTH = 512
_PAIRS_PER_CLASS = 2


def explore(
    knapsack: Knapsack, log_odds: Floats, assignment: Integers, effort: float, random: np.random.Generator
) -> tuple[Floats, Integers]:
    """Probabilities by class and item from the neighbouring assignments, and the best one met on the way."""
    average = np.zeros(log_odds.shape)
    items = np.arange(len(assignment))
    for sweep in range(_SWEEPS):
        first, second = _pairs(knapsack, log_odds, assignment, random)
        inside = (assignment == first[:, None]) | (assignment == second[:, None])
        asked = np.where(inside, np.clip(log_odds[first] - log_odds[second], -40, 40), subsets.ABSENT)
        lengths = np.full(len(first), int(_LENGTH * effort))
        answers = subsets.search(knapsack.amounts, asked, knapsack.totals[first], knapsack.tolerance, lengths)

        pair, item = inside.nonzero()
        in_first = assignment[item] == first[pair]
        moving = np.clip(answers.log_odds[pair, item], -30, 30) * np.where(in_first, -1, 1)
        odds = np.zeros(log_odds.shape)
        odds[np.where(in_first, second[pair], first[pair]), item] = np.exp(moving)
        odds[assignment, items] = 1
        average += (sweep + 1) * odds / odds.sum(axis=0)

        dealt = np.where(inside, np.where(answers.chosen, first[:, None], second[:, None]), assignment)
        better = _improved(knapsack, log_odds, assignment, dealt)
        if better is assignment and (sweep or len(log_odds) <= 2 * _PAIRS_PER_CLASS + 1):
            break
        assignment = better
    return average / average.sum(axis=0), assignment


def _pairs(
    knapsack: Knapsack, log_odds: Floats, assignment: Integers, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """The pairs of classes whose items would most readily change places."""
    classes = len(log_odds)
    members = np.eye(classes)[assignment]
    readiness = np.exp(np.minimum(log_odds - log_odds[assignment, np.arange(len(assignment))], 0) / 2)
    pull = readiness @ members
    amount = np.unique(np.abs(knapsack.amounts), return_inverse=True)[1]
    holds = np.zeros((classes, len(amount)))
    holds[assignment, amount] = 1
    affinity = (pull * pull.T + (pull + pull.T) / 10) * (1 + 100 * (holds @ holds.T > 0))
    first, second = np.triu_indices(classes, 1)
    score = affinity[first, second] * random.exponential(size=len(first))
    best = np.argsort(-score, kind="stable")[: _PAIRS_PER_CLASS * classes]
    return first[best], second[best]


def _improved(knapsack: Knapsack, log_odds: Floats, assignment: Integers, dealt: Integers) -> Integers:
    """Take the new deals that are more probable, best first, as far as they still add up together."""
    items = np.arange(len(assignment))
    gains = (log_odds[dealt, items] - log_odds[assignment, items]).sum(axis=1)
    result, touched = assignment, set[int]()
    for row in np.argsort(-gains, kind="stable")[: (gains > 1e-9).sum()]:
        moved = dealt[row] != assignment
        classes = {*dealt[row, moved].tolist(), *assignment[moved].tolist()}
        trial = np.where(moved, dealt[row], result)
        if not classes & touched and knapsack.met(trial).all():
            result, touched = trial, touched | classes
    return result
