import numpy as np
import pytest
from scipy.sparse import csr_array

from kontier.predict import profiles
from kontier.predict.vectors import WIDTH


@pytest.mark.parametrize("lines", [1, 40, 400])
def test_rare_features_are_learned_as_if_they_stood_in_the_table(lines, monkeypatch):
    random = np.random.default_rng(0)
    features = np.minimum(random.zipf(1.3, lines * 6), WIDTH) - 1
    where = np.repeat(np.arange(lines), 6), features
    vectors = csr_array((random.random(lines * 6, np.float32), where), shape=(lines, WIDTH))
    labels = random.integers(0, 5, lines)
    usual = profiles.learn([], vectors, labels, 5)
    monkeypatch.setattr(profiles, "_MAX_RARE_LINES", 0)
    tabled = profiles.learn([], vectors, labels, 5)
    assert abs(usual.weights).max() > 0.1
    assert abs(usual.weights - tabled.weights).max() < 1e-4
