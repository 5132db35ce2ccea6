import numpy  # noqa: F401 - loads the matrix library
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from kontier.predict.threads import in_slices, run_in_thread


def blas_threads(*_):
    return min(library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas")


def test_the_matrix_library_gets_its_threads_back():
    with threadpool_limits(2, "blas"):
        assert in_slices(2, 1, lambda _: in_slices(2, 1, blas_threads)) == [[1, 1], [1, 1]]
        assert blas_threads() == 2


@pytest.mark.parametrize("count", [0, 1, 4, 5, 13])
def test_slices_come_back_in_order(count):
    items = list(range(count))
    parts = in_slices(count, 4, items.__getitem__)
    assert parts and [item for part in parts for item in part] == items


@pytest.mark.parametrize("lines", [1, 10_000])
def test_the_result_or_the_error_of_a_job_in_a_thread_reaches_the_caller(lines):
    assert run_in_thread(lines, lambda: "done")() == "done"
    with pytest.raises(ZeroDivisionError):
        run_in_thread(lines, lambda: 1 / 0)()
