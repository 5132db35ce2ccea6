"""Account profiles: a linear model that weighs a line's words, supplier and area against each other.

It is softmax regression, learned online with AdaGrad. Each stretch of history adds its own sparse weights to
those of the stretches before, so new lines never require a second pass over old ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.codes import Array, spans
from kontier.predict.vectors import WIDTH, narrowed

_NEWEST_LINES = 40_000
_PASSES = 2
_RATE = np.float32(2)
_DAMPING = np.float32(0.3)
_SMALLEST_ERROR = 0.03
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
    known = scores(earlier, vectors, accounts)
    used, compact = narrowed(vectors)
    all_effort = earlier[-1].effort.copy() if earlier else np.full(WIDTH, _DAMPING)
    effort = all_effort[used]
    weights = np.zeros((len(used), accounts), np.float32)
    random = np.random.default_rng(0)
    size = int(np.clip(len(labels) // 16, 32, 128))
    for _ in range(_PASSES):
        order = np.argsort(np.linspace(0, 1, len(labels)) + random.random(len(labels)) * _DISORDER)
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            _step(weights, effort, compact[rows], known[rows], labels[rows])
    all_effort[used] = effort
    return Profiles(_widened(weights, used), all_effort)


def _widened(weights: Array, used: Array) -> csr_array:
    """The weights with a row for every feature. Repeating row starts is far quicker than summing them."""
    cells = np.flatnonzero(weights != 0)
    starts = np.searchsorted(cells, np.arange(len(used) + 1) * weights.shape[1]).astype(np.int32)
    starts = np.repeat(starts, np.diff(used, prepend=-1, append=WIDTH))
    accounts = (cells % weights.shape[1]).astype(np.int32)
    return csr_array((weights.ravel()[cells], accounts, starts), shape=(WIDTH, weights.shape[1]))


def _step(weights: Array, effort: Array, batch: csr_array, known: Array, labels: Array) -> None:
    errors = softmax(known + batch @ weights)
    errors[np.arange(len(labels)), labels] -= 1
    rows, accounts = np.divmod(np.flatnonzero(np.abs(errors) > _SMALLEST_ERROR), errors.shape[1])
    sizes = np.diff(batch.indptr)[rows]
    entries = spans(batch.indptr[rows], sizes)
    features = batch.indices[entries].astype(np.intp)
    gradient = batch.data[entries] * np.repeat(errors[rows, accounts], sizes)
    np.add.at(effort, features, gradient * gradient)
    cells = features * weights.shape[1] + np.repeat(accounts, sizes)
    np.subtract.at(weights.ravel(), cells, _RATE * gradient / np.sqrt(effort[features]))
