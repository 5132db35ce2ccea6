"""Fitting the combiner: listwise cross-entropy, minimised with AdamW."""

from dataclasses import fields
from functools import reduce

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.combiner import Combiner, candidate_probabilities
from kontier.predict.threads import in_slices
from kontier.predict.training_samples import TrainingSet

_FIRST_UNITS, _SECOND_UNITS = 64, 32
_BATCH_SIZE = 128
_WEIGHT_DECAY = 0.3


def train(samples: TrainingSet, members: int = 3, passes: int = 6) -> Combiner:
    """Fit an ensemble of networks, and merge them into one that gives their mean score."""
    trained = [_train_one(samples, passes, seed) for seed in range(members)]

    def concatenated(name: str) -> Array:
        return np.concatenate([getattr(member, name) for member in trained], axis=-1)

    second = np.zeros((members, _FIRST_UNITS, members, _SECOND_UNITS), np.float32)
    for place, member in enumerate(trained):
        second[place, :, place] = member.second_weights
    return Combiner(
        concatenated("signal_weights"),
        concatenated("context_weights"),
        concatenated("first_bias"),
        second.reshape(members * _FIRST_UNITS, -1),
        concatenated("second_bias"),
        concatenated("score_weights") / members,
        np.mean([member.direct_weights for member in trained], axis=0),
    )


def _train_one(samples: TrainingSet, passes: int, seed: int) -> Combiner:
    random = np.random.default_rng(seed)
    signals, context = samples.values.shape[-1], samples.context.shape[-1]

    def random_weights(*shape: int, scale: float = 1.0) -> Array:
        return np.asarray(random.normal(0, scale * shape[0] ** -0.5, shape), np.float32)

    start = Combiner(
        random_weights(signals, _FIRST_UNITS),
        random_weights(context, _FIRST_UNITS, scale=0.2),
        random_weights(_FIRST_UNITS, scale=0),
        random_weights(_FIRST_UNITS, _SECOND_UNITS),
        random_weights(_SECOND_UNITS, scale=0),
        random_weights(_SECOND_UNITS),
        random_weights(signals, scale=0),
    )
    return refine(start, samples, passes, 3e-3, seed)


def refine(start: Combiner, samples: TrainingSet, passes: int, rate: float, seed: int = 0) -> Combiner:
    """Fine-tune a copy of a combiner, with a learning rate that falls linearly to zero."""
    random = np.random.default_rng(seed)
    weights = [getattr(start, field.name).copy() for field in fields(start)]
    combiner = Combiner(*weights)
    means, squares = (
        [np.zeros_like(weight) for weight in weights],
        [np.zeros_like(weight) for weight in weights],
    )
    order = np.concatenate([random.permutation(len(samples.answers)) for _ in range(passes)])
    for step, first in enumerate(range(0, len(order), _BATCH_SIZE), 1):
        step_size = rate * (1 - first / len(order))
        batch_gradients = _parallel_gradients(combiner, samples, order[first : first + _BATCH_SIZE])
        for weight, gradient, mean, square in zip(weights, batch_gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            weight -= step_size * (direction + _WEIGHT_DECAY * weight)
    return combiner


def _parallel_gradients(combiner: Combiner, samples: TrainingSet, rows: Array) -> list[Array]:
    """The `gradients` on these rows, with half of a full batch on each of two cores."""

    def share(half: slice) -> list[Array]:
        return [
            len(rows[half]) / len(rows) * gradient
            for gradient in gradients(combiner, samples.take(rows[half]))
        ]

    return [
        reduce(np.add, halves) for halves in zip(*in_slices(len(rows), _BATCH_SIZE // 2, share), strict=True)
    ]


def gradients(combiner: Combiner, minibatch: TrainingSet) -> list[Array]:
    """The gradient of the mean loss for each of the combiner's weights, in the order of its fields."""
    values, context = minibatch.values, minibatch.context
    first, second = combiner.layers(values, context)
    errors = candidate_probabilities(combiner.scores(values, second), minibatch.valid)
    errors[np.arange(len(context)), minibatch.answers] -= 1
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
