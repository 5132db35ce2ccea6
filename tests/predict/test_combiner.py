"""The combiner's weights are only ever applied to the inputs that they were trained on."""

from dataclasses import astuple

import numpy as np
import pytest

from kontier.predict.combiner import Combiner, shipped_combiner
from kontier.predict.signal_sources import input_names


def test_the_shipped_weights_have_a_row_for_each_named_input():
    combiner, names = shipped_combiner(), input_names()
    assert len(combiner.signal_weights) + len(combiner.context_weights) == len(names) == len(set(names))


def test_stored_weights_come_back_unchanged():
    loaded = Combiner.from_arrays(shipped_combiner().to_arrays())
    assert all(map(np.array_equal, astuple(loaded), astuple(shipped_combiner())))


@pytest.mark.parametrize(
    ("stored_names", "message"),
    [
        (input_names()[:-1], r"added: \['situation.has_text'\], removed: \[\]"),
        ([*input_names(), "weather.rain"], r"added: \[\], removed: \['weather.rain'\]"),
        (input_names()[::-1], "their order differs"),
    ],
)
def test_weights_for_other_inputs_are_refused(stored_names, message):
    with pytest.raises(ValueError, match=message):
        Combiner.from_arrays(shipped_combiner().to_arrays() | {"input_names": np.array(stored_names)})


def test_weights_without_names_are_refused():
    arrays = shipped_combiner().to_arrays()
    del arrays["input_names"]
    with pytest.raises(ValueError, match="Train it again"):
        Combiner.from_arrays(arrays)
