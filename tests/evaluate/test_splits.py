from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from samples.purchases import purchases

from kontier import Line
from kontier.evaluate.splits import day_starts, group_by_invoice, newest_start, run_splits


def invoices_with(sizes):
    return [Line(invoice_id=number) for number, size in enumerate(sizes, 1) for _ in range(size)]


@given(st.lists(st.sampled_from([1, 1, 2, 3, 200]), min_size=17, max_size=60), st.booleans())
def test_no_fold_is_empty_and_no_invoice_is_split(sizes, shuffled):
    lines = invoices_with(sizes)
    all_runs = run_splits(lines, shuffled=shuffled)
    assert [run.test_fold for run in all_runs] == list(range(10, 18))
    for run in all_runs:
        parts = [{lines[row].invoice_id for row in rows} for rows in (run.training, run.validation, run.test)]
        assert all(parts)
        used = len(run.training) + len(run.validation) + len(run.test)
        assert sum(sizes[number - 1] for part in parts for number in part) == used
    assert used == len(lines)


def test_each_run_tests_one_fold_after_validating_on_the_fold_before():
    for run in run_splits(invoices_with([2] * 85)):
        start = (run.test_fold - 1) * 10
        assert run.training.tolist() == list(range(start - 10))
        assert run.validation.tolist() == list(range(start - 10, start))
        assert run.test.tolist() == list(range(start, start + 10))


def test_shuffled_runs_learn_from_the_future():
    assert all(
        run.training.max() > run.test.min() for run in run_splits(invoices_with([1] * 170), shuffled=True)
    )


def test_a_line_added_later_stays_with_its_invoice():
    lines = [Line(invoice_id=number) for number in (5, 3, 5, 4)]
    assert [line.invoice_id for line in group_by_invoice(lines)] == [5, 5, 3, 4]


def test_the_newest_lines_are_whole_invoices():
    lines = invoices_with([3, 3, 3])
    assert [newest_start(lines, count) for count in (1, 5, 6, 99)] == [6, 6, 3, 0]


def test_days_give_way_to_invoices_where_there_are_no_dates():
    lines = purchases(40)
    assert {lines[row].invoice_id for row in day_starts(lines, 1, 4)} == {6, 11, 16, 21, 26, 31, 36}
    assert len(day_starts([replace(line, date=None) for line in lines], 1, 4)) == 39
