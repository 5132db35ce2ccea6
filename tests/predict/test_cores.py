import pytest

from kontier.predict.cores import both, in_slices


@pytest.mark.parametrize("count", [0, 1, 4, 5, 13])
def test_slices_come_back_in_order(count):
    items = list(range(count))
    parts = in_slices(count, 4, items.__getitem__)
    assert parts and [item for part in parts for item in part] == items


@pytest.mark.parametrize("lines", [1, 10_000])
def test_both_results_and_either_error_reach_the_caller(lines):
    assert both(lines, lambda: "first", lambda: "second") == ("first", "second")
    for jobs in ((lambda: 1 / 0, lambda: 1), (lambda: 1, lambda: 1 / 0)):
        with pytest.raises(ZeroDivisionError):
            both(lines, *jobs)
