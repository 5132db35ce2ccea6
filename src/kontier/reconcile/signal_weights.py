"""Combining the evidence for each line's account into odds, as a weighted sum of signals.

A signal is a log-score for a line and an account. There are three: the classifier's, and one for each part of
the amount's role (see `amount_roles`). Their weights are fitted on proven lines.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from kontier.domain.lines import Line
from kontier.reconcile.knapsack import Floats, Integers

_DEFAULT_WEIGHTS = np.array([0.8, 0.3, 0.3])
_REGULARISATION = 10.0
_PAIRS_PER_LINE = 4
_MIN_ODDS = 1e-4
_NOISE_RATE = 0.02
"""The share of lines that go where no evidence expects them."""
_REVERSED_LINE_EXPONENT = 0.4
"""A line and its reversal are one piece of evidence, not two. It is a weak one: what was reversed had often
been booked where such lines do not belong."""


def stack_signals(odds: Floats, roles: Floats) -> Floats:
    """Stack the classifier's log-odds and the roles' log-likelihoods, by line, account and signal."""
    return np.dstack([np.log(odds + _MIN_ODDS), roles])


def fit_weights(invoices: Iterable[tuple[Floats, Integers]]) -> Floats:
    """Fit a weight per signal by pairwise logistic regression, regularised towards the default weights.

    The weights are those that best tell two lines' true accounts from the same two swapped. Unlike a fit line
    by line, that is not misled by what the totals give away, such as that every account has a line.
    """
    margins = np.concatenate(
        [np.zeros((0, len(_DEFAULT_WEIGHTS))), *(_margins(*invoice) for invoice in invoices)]
    )
    weights = _DEFAULT_WEIGHTS
    for _ in range(20):
        wrong = 1 / (1 + np.exp(np.clip(margins @ weights, -30, 30)))
        # A share of the pairs is wrong however sure the evidence, and must not drag the weights down.
        pull = wrong * (1 - wrong) / (1 - wrong + _NOISE_RATE / 2) / _PAIRS_PER_LINE
        gradient = pull @ margins - _REGULARISATION * (weights - _DEFAULT_WEIGHTS)
        hessian = (margins.T * pull) @ margins + _REGULARISATION * np.eye(len(weights))
        weights = np.clip(weights + np.linalg.solve(hessian, gradient), 0, 1.5)
    return weights.round(3)


def combine_signals(signal_values: Floats, weights: Floats, lines: Sequence[Line]) -> Floats:
    """Combine the weighted signals into the odds that the solver starts from."""
    scores = np.exp(signal_values @ weights)
    chances = (1 - _NOISE_RATE) * scores / scores.sum(axis=1, keepdims=True) + _NOISE_RATE / scores.shape[1]
    amounts = {line.amount for line in lines}
    exponents = [
        [_REVERSED_LINE_EXPONENT if line.amount and -line.amount in amounts else 1] for line in lines
    ]
    tempered: Floats = chances ** np.array(exponents)
    return tempered


def _margins(signal_values: Floats, truth: Integers) -> Floats:
    """For each line and its next few with another account: how much each signal favours truth over swap."""
    first = np.repeat(np.arange(len(truth)), min(_PAIRS_PER_LINE, len(truth) - 1))
    second = (first + 1 + np.arange(len(first)) % min(_PAIRS_PER_LINE, max(len(truth) - 1, 1))) % len(truth)
    differ = truth[first] != truth[second]
    first, second = first[differ], second[differ]
    margins: Floats = (
        signal_values[first, truth[first]]
        + signal_values[second, truth[second]]
        - signal_values[first, truth[second]]
        - signal_values[second, truth[first]]
    )
    return margins
