import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kontier.reconcile import subset_sum


@given(st.lists(st.integers(-5, 12), min_size=2, max_size=10), st.integers(0, 99), st.integers(0, 1))
def test_a_subset_search_with_full_lists_is_exact(amounts, seed, tolerance):
    random = np.random.default_rng(seed)
    log_odds = random.choice([-1.0, 0.0, 2.0], len(amounts))
    total = int(random.integers(0, 2, len(amounts)) @ amounts)
    every = np.array(list(itertools.product([0, 1], repeat=len(amounts))))
    weights = np.exp(every @ log_odds) * (np.abs(every @ amounts - total) <= tolerance)
    result = subset_sum.search_subsets(
        np.array(amounts), log_odds[None], np.array([total]), tolerance, np.array([1024])
    )
    assert abs(result.chosen[0] @ amounts - total) <= tolerance
    if not tolerance:
        chances = 1 / (1 + np.exp(-result.log_odds[0].clip(-50, 50)))
        assert chances == pytest.approx(weights @ every / weights.sum(), abs=1e-3)
