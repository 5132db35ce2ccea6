"""Fitting the combiner: listwise cross-entropy, minimised with AdamW."""

from dataclasses import fields
from functools import reduce

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.combiner import Combiner, probabilities
from kontier.predict.threads import in_slices
from kontier.predict.training_samples import TrainingSet

_FIRST, _SECOND = 64, 32
_BATCH = 128
_DECAY = 0.3


def train(exercises: TrainingSet, members: int = 3, passes: int = 6) -> Combiner:
    """Fit several networks, and lay them side by side as one that gives their mean score."""
    trained = [_train_one(exercises, passes, seed) for seed in range(members)]

    def beside(name: str) -> Array:
        return np.concatenate([getattr(each, name) for each in trained], axis=-1)

    second = np.zeros((members, _FIRST, members, _SECOND), np.float32)
    for place, each in enumerate(trained):
        second[place, :, place] = each.second_weights
    return Combiner(
        beside("signal_weights"),
        beside("context_weights"),
        beside("first_bias"),
        second.reshape(members * _FIRST, -1),
        beside("second_bias"),
        beside("score_weights") / members,
        np.mean([each.direct_weights for each in trained], axis=0),
    )


def _train_one(exercises: TrainingSet, passes: int, seed: int) -> Combiner:
    random = np.random.default_rng(seed)
    signals, context = exercises.values.shape[-1], exercises.context.shape[-1]

    def drawn(*shape: int, scale: float = 1.0) -> Array:
        return np.asarray(random.normal(0, scale * shape[0] ** -0.5, shape), np.float32)

    start = Combiner(
        drawn(signals, _FIRST),
        drawn(context, _FIRST, scale=0.2),
        drawn(_FIRST, scale=0),
        drawn(_FIRST, _SECOND),
        drawn(_SECOND, scale=0),
        drawn(_SECOND),
        drawn(signals, scale=0),
    )
    return refine(start, exercises, passes, 3e-3, seed)


def refine(start: Combiner, exercises: TrainingSet, passes: int, rate: float, seed: int = 0) -> Combiner:
    """Go on fitting a copy of a combiner, at a rate that falls to nothing."""
    random = np.random.default_rng(seed)
    weights = [getattr(start, field.name).copy() for field in fields(start)]
    combiner = Combiner(*weights)
    means, squares = [np.zeros_like(each) for each in weights], [np.zeros_like(each) for each in weights]
    order = np.concatenate([random.permutation(len(exercises.answers)) for _ in range(passes)])
    for step, first in enumerate(range(0, len(order), _BATCH), 1):
        pace = rate * (1 - first / len(order))
        slopes = _by_halves(combiner, exercises, order[first : first + _BATCH])
        for weight, gradient, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            weight -= pace * (direction + _DECAY * weight)
    return combiner


def _by_halves(combiner: Combiner, exercises: TrainingSet, rows: Array) -> list[Array]:
    """The `gradients` on these rows, with half of a full batch on each of two cores."""

    def share(half: slice) -> list[Array]:
        return [
            len(rows[half]) / len(rows) * each for each in gradients(combiner, exercises.take(rows[half]))
        ]

    return [reduce(np.add, each) for each in zip(*in_slices(len(rows), _BATCH // 2, share), strict=True)]


def gradients(combiner: Combiner, batch: TrainingSet) -> list[Array]:
    """The slope of the mean loss along each of the combiner's weights, in the order of its fields."""
    values, context = batch.values, batch.context
    first, second = combiner.layers(values, context)
    errors = probabilities(combiner.scores(values, second), batch.valid)
    errors[np.arange(len(context)), batch.answers] -= 1
    errors = errors[:, :-1].ravel() / len(context)
    values, first, second = (cube.reshape(len(errors), -1) for cube in (values, first, second))
    at_second = np.outer(errors, combiner.score_weights) * (second > 0)
    at_first = (at_second @ combiner.second_weights.T) * (first > 0)
    return [
        values.T @ at_first,
        context.T @ at_first.reshape(len(context), -1, at_first.shape[1]).sum(axis=1),
        at_first.sum(axis=0),
        np.maximum(first, 0).T @ at_second,
        at_second.sum(axis=0),
        errors @ np.maximum(second, 0),
        errors @ values,
    ]
