import numpy  # noqa: F401 - loads the matrix library
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from kontier.predict.cores import both, in_slices


def blas_threads(*_):
    return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


def test_the_matrix_library_gets_its_threads_back():
    with threadpool_limits(2, "blas"):
        assert both(10_000, lambda: in_slices(2, 1, blas_threads), blas_threads) == ([1, 1], 1)
        assert blas_threads() == 2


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
