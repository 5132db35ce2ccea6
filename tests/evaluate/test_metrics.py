import numpy as np
import pytest

from kontier.evaluate.metrics import calibration_bins, coverage_at_precision, coverage_curve


def test_a_threshold_cannot_part_equal_probabilities():
    curve = coverage_curve(np.array([0.9, 0.8, 0.8, 0.1]), np.array([True, True, False, False]))
    assert [(point.share, point.precision) for point in curve] == [(0.25, 1), (0.75, 2 / 3), (1, 0.5)]
    assert coverage_at_precision(curve, 0.98) == 0.25


def test_bands_compare_promise_and_outcome():
    low, high = calibration_bins(np.array([1.0, 0.9, 0.25]), np.array([True, False, True]))
    assert (low.lines, low.probability, low.right) == (1, 0.25, 1)
    assert (high.lines, high.probability, high.right) == (2, pytest.approx(0.95), 0.5)
