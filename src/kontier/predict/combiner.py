"""The combiner: a small neural network that scores each candidate account from its signals.

A softmax over the candidates and a fixed score for "none of these" gives the probabilities.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.profiles import softmax
from kontier.predict.signal_sources import input_names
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

    def to_arrays(self) -> dict[str, Array]:
        """The weights for storing, with the names of the inputs that they belong to."""
        weights = {field.name: getattr(self, field.name) for field in fields(self)}
        return weights | {"input_names": np.array(input_names())}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Combiner":
        """The combiner that `to_arrays` stored. Raises `ValueError` if it was trained on other inputs."""
        _check_inputs(arrays["input_names"].tolist() if "input_names" in arrays else [])
        return cls(*(arrays[field.name] for field in fields(cls)))

    def layers(self, values: Array, context: Array) -> tuple[Array, Array]:
        """Both hidden layers before their activation."""
        first = _matmul(values, self.signal_weights)
        first += (context @ self.context_weights + self.first_bias)[:, None]
        return first, _matmul(np.maximum(first, 0), self.second_weights) + self.second_bias

    def scores(self, values: Array, second: Array) -> Array:
        """Each candidate's log-odds against "none of these", given the second of its `layers`."""
        return np.asarray(np.maximum(second, 0) @ self.score_weights + values @ self.direct_weights)

    def score_candidates(self, values: Array, context: Array) -> Array:
        """The candidates' `scores`, from their signals and their lines' context."""

        def score_slice(rows: slice) -> Array:
            return self.scores(values[rows], self.layers(values[rows], context[rows])[1])

        return np.concatenate(in_slices(len(values), _LINES_IN_CACHE, score_slice))

    def attribute(self, pairs: Array, context: Array) -> Array:
        """Share out, over the signals, how far the first of each pair of candidates scores above the second.

        Each unit passes a difference on at the slope between its two inputs (the rescale rule of DeepLIFT),
        so the shares add up to the difference exactly.
        """
        first, second = self.layers(pairs, context)
        back = (_relu_slope(second) * self.score_weights) @ self.second_weights.T
        back = (_relu_slope(first) * back) @ self.signal_weights.T + self.direct_weights
        return np.asarray(back * (pairs[:, 0] - pairs[:, 1]))


def candidate_probabilities(scores: Array, valid: Array, none: float = 0.0) -> Array:
    """The candidates' probabilities, and in a last column that of some other account."""
    return softmax(
        np.column_stack([np.where(valid, scores, _EXCLUDED), np.full(len(scores), none, np.float32)])
    )


@cache
def shipped_combiner() -> Combiner:
    """The combiner that comes with Kontier."""
    with (files("kontier.predict") / "combiner.npz").open("rb") as file, np.load(file) as arrays:
        return Combiner.from_arrays(arrays)


def _check_inputs(stored: list[str]) -> None:
    current = input_names()
    if stored != current:
        added, removed = sorted({*current} - {*stored}), sorted({*stored} - {*current})
        change = f"added: {added}, removed: {removed}" if added or removed else "their order differs"
        raise ValueError(
            f"The combiner was trained on other inputs than the signal sources give ({change}). "
            "Train it again with benchmarks/train_combiner.py."
        )


def _matmul(cube: Array, weights: Array) -> Array:
    """Multiply the last axis of a line-by-candidate-by-feature array with a matrix."""
    return np.asarray(cube.reshape(-1, cube.shape[-1]) @ weights).reshape(*cube.shape[:-1], weights.shape[1])


def _relu_slope(pairs: Array) -> Array:
    """The slope of the ReLU between each pair's two inputs."""
    run = pairs[:, 0] - pairs[:, 1]
    rise = np.maximum(pairs[:, 0], 0) - np.maximum(pairs[:, 1], 0)
    return np.asarray(np.divide(rise, run, out=(pairs[:, 0] > 0).astype(np.float32), where=run != 0))
