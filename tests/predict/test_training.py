"""Training the combiner."""

from dataclasses import fields

import numpy as np
import pytest
from samples.firm import PRACTICE, steady

from kontier.domain.accounts import Account
from kontier.predict.combiner import Combiner, candidate_probabilities, shipped_combiner
from kontier.predict.training import gradients, train
from kontier.predict.training_samples import TrainingSet, training_samples

CHART = {account: Account(account) for *_, account in PRACTICE}


@pytest.fixture(scope="module")
def samples():
    return TrainingSet.joined(list(training_samples(steady(600), CHART, 10, seed=3)))


def loss(combiner, lines):
    chances = candidate_probabilities(combiner.score_candidates(lines.values, lines.context), lines.valid)
    return -np.log(chances[np.arange(len(chances)), lines.answers]).mean()


def test_gradients_equal_the_slope_of_the_loss(samples):
    lines, random = samples.take(np.arange(0, 600, 20)), np.random.default_rng(0)
    weights = [
        random.normal(0, 0.05, getattr(shipped_combiner(), field.name).shape) for field in fields(Combiner)
    ]
    for weight, gradient in zip(weights, gradients(Combiner(*weights), lines), strict=True):
        before, nudge = loss(Combiner(*weights), lines), random.normal(0, 1e-8, weight.shape)
        weight += nudge
        assert loss(Combiner(*weights), lines) - before == pytest.approx((gradient * nudge).sum(), rel=0.01)


def test_a_combiner_carries_over_to_other_words_and_accounts_and_training_repeats(samples):
    practice = [
        (f"Ditta {name}", f"fornitura {name * 2}", name) for name in ("alfa", "beta", "gamma", "delta")
    ]
    other = TrainingSet.joined(
        list(training_samples(steady(400, practice), {n: Account(n) for *_, n in practice}, 3, seed=1))
    )
    trained = train(samples, members=2, passes=3)
    assert loss(trained, other) < 0.5 < np.log(len(practice))
    assert np.array_equal(trained.second_weights, train(samples, members=2, passes=3).second_weights)
