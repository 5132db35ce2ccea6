"""The combiner: a small neural network that scores each candidate account from its signals.

A softmax over the candidates and a fixed score for "none of these" gives the probabilities.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.profiles import softmax
from kontier.predict.threads import in_slices

_EXCLUDED = np.float32(-1e4)
_LINES_IN_CACHE = 128
"""The hidden layers of this many lines fit the processor's cache."""


@dataclass(frozen=True, slots=True)
class Combiner:
    """Two hidden layers. The line's context enters the first; signals also reach the score directly."""

    signal_weights: Array
    context_weights: Array
    first_bias: Array
    second_weights: Array
    second_bias: Array
    score_weights: Array
    direct_weights: Array

    def layers(self, values: Array, context: Array) -> tuple[Array, Array]:
        """Both hidden layers before their activation."""
        first = _times(values, self.signal_weights)
        first += (context @ self.context_weights + self.first_bias)[:, None]
        return first, _times(np.maximum(first, 0), self.second_weights) + self.second_bias

    def scores(self, values: Array, second: Array) -> Array:
        """Each candidate's log-odds against "none of these", given the second of its `layers`."""
        return np.asarray(np.maximum(second, 0) @ self.score_weights + values @ self.direct_weights)

    def judge(self, values: Array, context: Array) -> Array:
        """The candidates' `scores`, from their signals and their lines' context."""

        def judged(rows: slice) -> Array:
            return self.scores(values[rows], self.layers(values[rows], context[rows])[1])

        return np.concatenate(in_slices(len(values), _LINES_IN_CACHE, judged))

    def attribute(self, pairs: Array, context: Array) -> Array:
        """Share out, over the signals, how far the first of each pair of candidates scores above the second.

        Each unit passes a difference on at the slope between its two inputs (the rescale rule of DeepLIFT),
        so the shares add up to the difference exactly.
        """
        first, second = self.layers(pairs, context)
        back = (_slope(second) * self.score_weights) @ self.second_weights.T
        back = (_slope(first) * back) @ self.signal_weights.T + self.direct_weights
        return np.asarray(back * (pairs[:, 0] - pairs[:, 1]))


def probabilities(scores: Array, valid: Array, none: float = 0.0) -> Array:
    """The candidates' probabilities, and in a last column that of some other account."""
    return softmax(
        np.column_stack([np.where(valid, scores, _EXCLUDED), np.full(len(scores), none, np.float32)])
    )


@cache
def shipped() -> Combiner:
    """The combiner that comes with Kontier."""
    with (files("kontier.predict") / "combiner.npz").open("rb") as file, np.load(file) as arrays:
        return Combiner(**arrays)


def _times(cube: Array, weights: Array) -> Array:
    return np.asarray(cube.reshape(-1, cube.shape[-1]) @ weights).reshape(*cube.shape[:-1], weights.shape[1])


def _slope(pairs: Array) -> Array:
    run = pairs[:, 0] - pairs[:, 1]
    rise = np.maximum(pairs[:, 0], 0) - np.maximum(pairs[:, 1], 0)
    return np.asarray(np.divide(rise, run, out=(pairs[:, 0] > 0).astype(np.float32), where=run != 0))
