from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.purchases import purchases

from kontier import Line
from kontier.evaluate.figures import bands, coverage, thresholds
from kontier.evaluate.habit import Habit
from kontier.evaluate.splits import by_invoice, day_starts, newest_start, runs


def invoices_with(sizes):
    return [Line(invoice_id=number) for number, size in enumerate(sizes, 1) for _ in range(size)]


@given(st.lists(st.sampled_from([1, 1, 2, 3, 200]), min_size=17, max_size=60), st.booleans())
def test_no_fold_is_empty_and_no_invoice_is_split(sizes, shuffled):
    lines = invoices_with(sizes)
    found = runs(lines, shuffled=shuffled)
    assert [run.test_fold for run in found] == list(range(10, 18))
    for run in found:
        parts = [{lines[row].invoice_id for row in rows} for rows in (run.training, run.validation, run.test)]
        assert all(parts)
        used = len(run.training) + len(run.validation) + len(run.test)
        assert sum(sizes[number - 1] for part in parts for number in part) == used
    assert used == len(lines)


def test_each_run_tests_one_fold_after_validating_on_the_fold_before():
    for run in runs(invoices_with([2] * 85)):
        start = (run.test_fold - 1) * 10
        assert run.training.tolist() == list(range(start - 10))
        assert run.validation.tolist() == list(range(start - 10, start))
        assert run.test.tolist() == list(range(start, start + 10))


def test_shuffled_runs_learn_from_the_future():
    assert all(run.training.max() > run.test.min() for run in runs(invoices_with([1] * 170), shuffled=True))


def test_a_line_added_later_stays_with_its_invoice():
    lines = [Line(invoice_id=number) for number in (5, 3, 5, 4)]
    assert [line.invoice_id for line in by_invoice(lines)] == [5, 5, 3, 4]


def test_the_newest_lines_are_whole_invoices():
    lines = invoices_with([3, 3, 3])
    assert [newest_start(lines, count) for count in (1, 5, 6, 99)] == [6, 6, 3, 0]


def test_days_give_way_to_invoices_where_there_are_no_dates():
    lines = purchases(40)
    assert {lines[row].invoice_id for row in day_starts(lines, 1, 4)} == {6, 11, 16, 21, 26, 31, 36}
    assert len(day_starts([replace(line, date=None) for line in lines], 1, 4)) == 39


def test_a_threshold_cannot_part_equal_probabilities():
    curve = thresholds(np.array([0.9, 0.8, 0.8, 0.1]), np.array([True, True, False, False]))
    assert [(each.share, each.precision) for each in curve] == [(0.25, 1), (0.75, 2 / 3), (1, 0.5)]
    assert coverage(curve, 0.98) == 0.25


def test_bands_compare_promise_and_outcome():
    low, high = bands(np.array([1.0, 0.9, 0.25]), np.array([True, False, True]))
    assert (low.lines, low.probability, low.right) == (1, 0.25, 1)
    assert (high.lines, high.probability, high.right) == (2, pytest.approx(0.95), 0.5)


def test_habit_ranks_the_suppliers_latest_account_first():
    booked = [("A", "1"), ("A", "2"), ("A", "1"), ("B", "3"), ("B", "3"), ("B", "3")]
    habit = Habit(Line(supplier, account=account) for supplier, account in booked)
    assert habit.rank([Line("A"), Line("C")]) == [["1", "2", "3"], ["3", "1", "2"]]
