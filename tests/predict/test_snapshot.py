import pytest
from samples.firm import steady

from kontier.domain.knowledge import Knowledge
from kontier.predict import snapshot
from kontier.predict.combined import CombinedRanker

LINES = steady(120)


@pytest.fixture(scope="module")
def ranker():
    return CombinedRanker.learn(LINES[:100], Knowledge())


def test_a_restored_ranker_ranks_the_same(ranker):
    restored = snapshot.from_arrays(snapshot.to_arrays(ranker), Knowledge())
    assert restored.rank(LINES[100:], 3, reasons=True) == ranker.rank(LINES[100:], 3, reasons=True)


def test_a_ranker_cached_for_other_inputs_is_refused(ranker):
    arrays = snapshot.to_arrays(ranker)
    arrays["combiner.input_names"] = arrays["combiner.input_names"][::-1]
    with pytest.raises(ValueError, match="trained on other inputs"):
        snapshot.from_arrays(arrays, Knowledge())
