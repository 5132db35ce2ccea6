"""Adding evidence takes one new source and a retraining."""

from dataclasses import fields, replace

import pytest
from samples.firm import PRACTICE, steady

from kontier.domain.accounts import Account
from kontier.domain.knowledge import Knowledge
from kontier.domain.suggestions import Influence
from kontier.predict.combined import CombinedRanker
from kontier.predict.combiner import Combiner, shipped_combiner
from kontier.predict.signal_sources import KINDS, SIGNAL_SOURCES, SignalSource
from kontier.predict.training import train
from kontier.predict.training_samples import TrainingSet, training_samples

CHART = {account: Account(account) for *_, account in PRACTICE}
USED_ONCE = SignalSource(
    "rarity",
    "usage",
    ("used_once",),
    lambda candidates: candidates.statistics.counts[candidates.labels, None] == 1,
)


@pytest.fixture
def add_source():
    original = list(SIGNAL_SOURCES)
    yield SIGNAL_SOURCES.append
    SIGNAL_SOURCES[:] = original


def test_the_kinds_are_the_shares_of_an_influence():
    assert {field.name for field in fields(Influence)} == {*KINDS, "runner_up", "kind"}


def test_a_new_source_needs_a_retraining_and_nothing_else(add_source):
    old_weights, lines = shipped_combiner().to_arrays(), steady(400)
    add_source(USED_ONCE)
    with pytest.raises(ValueError, match=r"added: .*rarity\.used_once"):
        Combiner.from_arrays(old_weights)
    trained = train(TrainingSet.joined(list(training_samples(lines, CHART, 5, seed=3))), members=1, passes=3)
    ranker = CombinedRanker.learn(lines[:-1], Knowledge(), combiner=Combiner.from_arrays(trained.to_arrays()))
    (ranked,) = ranker.rank(lines[-1:], 3, reasons=True)
    assert ranked.accounts[0] == lines[-1].account
    assert isinstance(ranked.evidence[0][-1], Influence)


def test_a_source_must_name_each_column(add_source):
    add_source(replace(USED_ONCE, columns=("used_once", "used_twice")))
    with pytest.raises(ValueError, match="rarity names 2 columns but gives 1"):
        next(training_samples(steady(100), CHART, 1, seed=0))
