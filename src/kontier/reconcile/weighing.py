"""How far to trust the classifier and the roles of amounts, judged on lines whose accounts are proven."""

from collections.abc import Iterable, Sequence

import numpy as np

from kontier.domain.lines import Line
from kontier.reconcile.knapsack import Floats, Integers

_USUAL = np.array([0.8, 0.3, 0.3])
_STIFFNESS = 10.0
_PARTNERS = 4
_LEAST_ODDS = 1e-4
_SURPRISE = 0.02
"""The share of lines that go where no evidence expects them."""
_TRUST_IN_REVERSED = 0.4
"""A line and its reversal are one piece of evidence, not two. It is a weak one: what was reversed had often
been booked where such lines do not belong."""


def signals(odds: Floats, roles: Floats) -> Floats:
    """The classifier's log-odds beside the evidence of the roles, by line and account."""
    return np.dstack([np.log(odds + _LEAST_ODDS), roles])


def fit(invoices: Iterable[tuple[Floats, Integers]]) -> Floats:
    """A weight for each signal, from invoices' signals and true accounts; the fewer, the nearer the usual.

    The weights are those that best tell two lines' true accounts from the same two swapped. Unlike a fit line
    by line, that is not misled by what the totals give away, such as that every account has a line.
    """
    margins = np.concatenate([np.zeros((0, len(_USUAL))), *(_margins(*each) for each in invoices)])
    weights = _USUAL
    for _ in range(20):
        wrong = 1 / (1 + np.exp(np.clip(margins @ weights, -30, 30)))
        # A share of the pairs is wrong however sure the evidence, and must not drag the weights down.
        pull = wrong * (1 - wrong) / (1 - wrong + _SURPRISE / 2) / _PARTNERS
        slope = pull @ margins - _STIFFNESS * (weights - _USUAL)
        curvature = (margins.T * pull) @ margins + _STIFFNESS * np.eye(len(weights))
        weights = np.clip(weights + np.linalg.solve(curvature, slope), 0, 1.5)
    return weights.round(3)


def odds(values: Floats, weights: Floats, lines: Sequence[Line]) -> Floats:
    """The odds that the solver starts from."""
    scores = np.exp(values @ weights)
    chances = (1 - _SURPRISE) * scores / scores.sum(axis=1, keepdims=True) + _SURPRISE / scores.shape[1]
    amounts = {line.amount for line in lines}
    trust = [[_TRUST_IN_REVERSED if line.amount and -line.amount in amounts else 1] for line in lines]
    trusted: Floats = chances ** np.array(trust)
    return trusted


def _margins(values: Floats, truth: Integers) -> Floats:
    """For each line and its next few with another account: how much each signal favours truth over swap."""
    one = np.repeat(np.arange(len(truth)), min(_PARTNERS, len(truth) - 1))
    other = (one + 1 + np.arange(len(one)) % min(_PARTNERS, max(len(truth) - 1, 1))) % len(truth)
    differ = truth[one] != truth[other]
    one, other = one[differ], other[differ]
    margins: Floats = (
        values[one, truth[one]]
        + values[other, truth[other]]
        - values[one, truth[other]]
        - values[other, truth[one]]
    )
    return margins
