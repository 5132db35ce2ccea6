"""Softmax regression from a line's TF-IDF vector to its account. An account's weights are its *profile*.

It is learned online with AdaGrad. Each segment of history adds its own sparse weights to those of the
segments before, so new lines never require a second pass over old ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from kontier.graph.codes import Array, concatenated_ranges
from kontier.predict.vectors import WIDTH, drop_unused_columns

_NEWEST_LINES = 40_000
_EPOCHS = 2
_LEARNING_RATE = np.float32(2)
_INITIAL_ACCUMULATOR = np.float32(0.3)
_SMALLEST_ERROR = 0.03
_MAX_RARE_LINES = 10
_SHUFFLE_WINDOW = 0.35
"""Lines are taken roughly in time order, each up to this share of the segment late: recent practice wins."""


@dataclass(frozen=True, slots=True)
class Profiles:
    """The weights that one segment added, by feature and account, and AdaGrad's sums of squared gradients."""

    weights: csr_array
    squared_gradients: Array


def scores(earlier: Sequence[Profiles], vectors: csr_array, accounts: int) -> Array:
    """Each line's score for each account; their softmax is the model's probability."""
    total = np.zeros((vectors.shape[0], accounts), np.float32)
    for profiles in earlier:
        total[:, : profiles.weights.shape[1]] += (vectors @ profiles.weights).toarray()
    return total


def softmax(values: Array) -> Array:
    """Probabilities along the last axis."""
    exponentials = np.exp(values - values.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))


def learn(earlier: Sequence[Profiles], vectors: csr_array, labels: Array, accounts: int) -> Profiles:
    """Train on more lines, continuing from the earlier profiles, and return the weights that they add."""
    vectors, labels = vectors[-_NEWEST_LINES:], labels[-_NEWEST_LINES:]
    used, compact = drop_unused_columns(vectors)
    squared_gradients = (
        earlier[-1].squared_gradients.copy() if earlier else np.full(WIDTH, _INITIAL_ACCUMULATOR)
    )
    descent = _GradientDescent(compact, scores(earlier, vectors, accounts), squared_gradients[used])
    random = np.random.default_rng(0)
    size = int(np.clip(len(labels) // 16, 32, 128))
    for _ in range(_EPOCHS):
        order = np.argsort(np.linspace(0, 1, len(labels)) + random.random(len(labels)) * _SHUFFLE_WINDOW)
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            descent.step(rows, labels[rows])
    squared_gradients[used] = descent.squared_gradients
    weights = descent.weights()
    starts = np.repeat(weights.indptr, np.diff(used, prepend=-1, append=WIDTH))  # a row for every feature
    return Profiles(
        csr_array((weights.data, weights.indices, starts), shape=(WIDTH, accounts)), squared_gradients
    )


class _GradientDescent:
    """Gradient descent on some lines, starting from their scores under the earlier profiles.

    Only common features get a row in the table of weights, which then fits the processor's cache. A step on a
    feature that at most `_MAX_RARE_LINES` lines have is recorded, and added straight to those lines' scores.
    """

    def __init__(self, lines: csr_array, base_scores: Array, squared_gradients: Array) -> None:
        self._lines, self._base_scores, self.squared_gradients = lines, base_scores, squared_gradients
        self._lines_by_feature = lines.tocsc()
        self._is_common = np.diff(self._lines_by_feature.indptr) > _MAX_RARE_LINES
        self._common = np.flatnonzero(self._is_common)
        self._table_rows = np.cumsum(self._is_common) - 1
        self._table = np.zeros((len(self._common), base_scores.shape[1]), np.float32)
        self._common_features = lines[:, self._common]
        self._rare_steps: list[tuple[Array, Array, Array]] = []

    def step(self, rows: Array, labels: Array) -> None:
        """Move the weights against the errors on these lines."""
        errors = softmax(self._base_scores[rows] + self._common_features[rows] @ self._table)
        errors[np.arange(len(labels)), labels] -= 1
        wrong, accounts = np.divmod(np.flatnonzero(np.abs(errors) > _SMALLEST_ERROR), errors.shape[1])
        features, values, sizes = _entries(self._lines, rows[wrong])
        gradient = values * np.repeat(errors[wrong, accounts], sizes)
        np.add.at(self.squared_gradients, features, gradient * gradient)
        steps, accounts = (
            -_LEARNING_RATE * gradient / np.sqrt(self.squared_gradients[features]),
            np.repeat(accounts, sizes),
        )
        common = self._is_common[features]
        _scatter_add(self._table, self._table_rows[features[common]], accounts[common], steps[common])
        rare = np.flatnonzero(~common)
        features, accounts, steps = features[rare], accounts[rare], steps[rare]
        self._rare_steps.append((features, accounts, steps))
        affected_rows, values, sizes = _entries(self._lines_by_feature, features)
        _scatter_add(
            self._base_scores, affected_rows, np.repeat(accounts, sizes), values * np.repeat(steps, sizes)
        )

    def weights(self) -> csr_array:
        """All steps so far, summed by feature and account."""
        rows, accounts = np.divmod(np.flatnonzero(self._table != 0), self._table.shape[1])
        common_steps = self._common[rows], accounts, self._table[rows, accounts]
        features, accounts, steps = map(np.concatenate, zip(common_steps, *self._rare_steps, strict=True))
        where = features.astype(np.int32), accounts.astype(np.int32)
        return csr_array((steps, where), shape=(len(self.squared_gradients), self._table.shape[1]))


def _entries(matrix: csr_array | csc_array, selection: Array) -> tuple[Array, Array, Array]:
    """The indices and values in these rows, or columns if it is stored by column, and how many each has."""
    starts = matrix.indptr[selection]
    sizes = matrix.indptr[selection + 1] - starts
    entries = concatenated_ranges(starts, sizes)
    return matrix.indices[entries].astype(np.intp), matrix.data[entries], sizes


def _scatter_add(table: Array, rows: Array, columns: Array, values: Array) -> None:
    """Add the values to these cells of the table, in place. Repeated cells accumulate."""
    np.add.at(table.ravel(), rows * table.shape[1] + columns, values)
