"""Account profiles: a linear model that weighs a line's words, supplier and area against each other.

It is softmax regression, learned online with AdaGrad. Each stretch of history adds its own sparse weights to
those of the stretches before, so new lines never require a second pass over old ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from kontier.graph.codes import Array, spans
from kontier.predict.vectors import WIDTH, narrowed

_NEWEST_LINES = 40_000
_PASSES = 2
_RATE = np.float32(2)
_DAMPING = np.float32(0.3)
_SMALLEST_ERROR = 0.03
_RARE = 10
_DISORDER = 0.35
"""Lines are taken roughly in time order, each up to this share of the stretch late: recent practice wins."""


@dataclass(frozen=True, slots=True)
class Profiles:
    """The weights that one stretch added, by feature and account, and each feature's squared steps so far."""

    weights: csr_array
    effort: Array


def scores(earlier: Sequence[Profiles], vectors: csr_array, accounts: int) -> Array:
    """Each line's score for each account; their softmax is the model's probability."""
    total = np.zeros((vectors.shape[0], accounts), np.float32)
    for profiles in earlier:
        total[:, : profiles.weights.shape[1]] += (vectors @ profiles.weights).toarray()
    return total


def softmax(values: Array) -> Array:
    """Probabilities along the last axis."""
    raised = np.exp(values - values.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def learn(earlier: Sequence[Profiles], vectors: csr_array, labels: Array, accounts: int) -> Profiles:
    """Go on from the earlier profiles with more lines."""
    vectors, labels = vectors[-_NEWEST_LINES:], labels[-_NEWEST_LINES:]
    used, compact = narrowed(vectors)
    effort = earlier[-1].effort.copy() if earlier else np.full(WIDTH, _DAMPING)
    descent = _Descent(compact, scores(earlier, vectors, accounts), effort[used])
    random = np.random.default_rng(0)
    size = int(np.clip(len(labels) // 16, 32, 128))
    for _ in range(_PASSES):
        order = np.argsort(np.linspace(0, 1, len(labels)) + random.random(len(labels)) * _DISORDER)
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            descent.step(rows, labels[rows])
    effort[used] = descent.effort
    weights = descent.weights()
    starts = np.repeat(weights.indptr, np.diff(used, prepend=-1, append=WIDTH))  # a row for every feature
    return Profiles(csr_array((weights.data, weights.indices, starts), shape=(WIDTH, accounts)), effort)


class _Descent:
    """The weights while they are learned from some lines, whose scores start as `known`.

    Only common features get a row in the table of weights, which then fits the processor's cache. A step on
    a feature that at most `_RARE` lines have is noted, and added straight to those lines' scores.
    """

    def __init__(self, lines: csr_array, known: Array, effort: Array) -> None:
        self._lines, self._known, self.effort = lines, known, effort
        self._holders = lines.tocsc()
        self._is_common = np.diff(self._holders.indptr) > _RARE
        self._common = np.flatnonzero(self._is_common)
        self._table_rows = np.cumsum(self._is_common) - 1
        self._table = np.zeros((len(self._common), known.shape[1]), np.float32)
        self._tabled_lines = lines[:, self._common]
        self._noted: list[tuple[Array, Array, Array]] = []

    def step(self, rows: Array, labels: Array) -> None:
        """Move the weights against the errors on these lines."""
        errors = softmax(self._known[rows] + self._tabled_lines[rows] @ self._table)
        errors[np.arange(len(labels)), labels] -= 1
        wrong, accounts = np.divmod(np.flatnonzero(np.abs(errors) > _SMALLEST_ERROR), errors.shape[1])
        features, values, sizes = _entries(self._lines, rows[wrong])
        gradient = values * np.repeat(errors[wrong, accounts], sizes)
        np.add.at(self.effort, features, gradient * gradient)
        steps, accounts = -_RATE * gradient / np.sqrt(self.effort[features]), np.repeat(accounts, sizes)
        common = self._is_common[features]
        _add(self._table, self._table_rows[features[common]], accounts[common], steps[common])
        rare = np.flatnonzero(~common)
        features, accounts, steps = features[rare], accounts[rare], steps[rare]
        self._noted.append((features, accounts, steps))
        holders, values, sizes = _entries(self._holders, features)
        _add(self._known, holders, np.repeat(accounts, sizes), values * np.repeat(steps, sizes))

    def weights(self) -> csr_array:
        """All steps so far, summed by feature and account."""
        rows, accounts = np.divmod(np.flatnonzero(self._table != 0), self._table.shape[1])
        tabled = self._common[rows], accounts, self._table[rows, accounts]
        features, accounts, steps = map(np.concatenate, zip(tabled, *self._noted, strict=True))
        where = features.astype(np.int32), accounts.astype(np.int32)
        return csr_array((steps, where), shape=(len(self.effort), self._table.shape[1]))


def _entries(matrix: csr_array | csc_array, wanted: Array) -> tuple[Array, Array, Array]:
    """The indices and values in these rows, or columns if it is stored by column, and how many each has."""
    starts = matrix.indptr[wanted]
    sizes = matrix.indptr[wanted + 1] - starts
    entries = spans(starts, sizes)
    return matrix.indices[entries].astype(np.intp), matrix.data[entries], sizes


def _add(table: Array, rows: Array, columns: Array, values: Array) -> None:
    np.add.at(table.ravel(), rows * table.shape[1] + columns, values)
