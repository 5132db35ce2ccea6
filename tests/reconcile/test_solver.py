import math

import numpy as np
import pytest
from hypothesis import given, settings
from samples.knapsacks import brute_force, planted, small_invoices, sums

from kontier.domain.problems import InputError
from kontier.reconcile.knapsack import Fit, Knapsack
from kontier.reconcile.solver import solve


@settings(max_examples=200)
@given(small_invoices())
def test_probabilities_and_proofs_equal_brute_force(invoice):
    amounts, totals, tolerance, odds = invoice
    fitting = brute_force(amounts, totals, tolerance)
    solution = solve(amounts, totals, odds, tolerance=tolerance)
    assert solution.fit is (Fit.FOUND if fitting else Fit.NONE)
    if not fitting:
        assert not solution.probabilities.any()
        assert not solution.certain.any()
        return
    items, empty = np.arange(len(amounts)), Knapsack.of([], []).empty_weight
    weights = {
        assignment: odds[items, assignment].prod() * empty ** (len(totals) - len(set(assignment)))
        for assignment in fitting
    }
    expected = np.zeros(odds.shape)
    for assignment, weight in weights.items():
        expected[items, assignment] += weight / sum(weights.values())
    assert solution.exact
    assert solution.probabilities == pytest.approx(expected)
    assert solution.certain.tolist() == [len(set(column)) == 1 for column in zip(*fitting, strict=True)]
    assert weights[tuple(solution.assignment)] == pytest.approx(max(weights.values()))


def test_the_papers_unsolved_example_is_solved():
    solved = 0
    for seed in range(20):
        amounts, totals, odds, truth = planted(seed, 34, 4, 30 / 34)
        solution = solve(amounts, totals, odds)
        assert sums(amounts, solution.assignment, 4) == totals
        solved += (solution.assignment == truth).all()
    assert solved >= 17


@pytest.mark.parametrize(("items", "classes", "right"), [(90, 20, 0.8), (60, 3, 0.8), (300, 2, 0.9)])
def test_big_invoices_add_up_and_say_how_sure_they_are(items, classes, right):
    claimed, hits = [], []
    for seed in range(6):
        amounts, totals, odds, truth = planted(seed, items, classes, right)
        solution = solve(amounts, totals, odds)
        assert not solution.exact
        assert sums(amounts, solution.assignment, classes) == totals
        best = solution.probabilities.argmax(axis=1)
        assert (best == truth)[solution.certain].all()
        claimed += solution.probabilities.max(axis=1).tolist()
        hits += (best == truth).tolist()
    assert np.mean(hits) > right - 0.02
    assert np.mean(claimed) == pytest.approx(np.mean(hits), abs=0.06)


def test_results_repeat_exactly():
    amounts, totals, odds, _ = planted(1, 90, 20, 0.6)
    first, second = (solve(amounts, totals, odds) for _ in range(2))
    assert (first.probabilities == second.probabilities).all()


def test_equal_lines_share_their_accounts_evenly():
    solution = solve([500] * 120 + [77], [500 * 90, 500 * 30 + 77])
    assert solution.probabilities[:120, 0] == pytest.approx(0.75)
    assert solution.certain.tolist() == [False] * 120 + [True]


def test_equal_lines_are_alike_in_a_big_invoice_too():
    amounts, totals, odds, _ = planted(3, 60, 4, 0.95)
    totals[0] += 2 * 777_777
    totals[1] += 777_777
    solution = solve([*amounts, 777_777, 777_777, 777_777], totals, [*odds, *[[1, 1, 1, 1]] * 3])
    assert solution.probabilities[-3:, 0] == pytest.approx(2 / 3, abs=0.02)


def test_a_total_of_zero_takes_the_lines_that_cancel_but_proves_nothing():
    solution = solve([700, -700, 250], [0, 250])
    assert solution.assignment.tolist() == [0, 0, 1]
    assert solution.probabilities[0, 0] > 0.99
    assert solution.certain.tolist() == [False, False, True]


def test_a_pin_settles_the_rest():
    assert not solve([50, 50], [50, 50]).certain.any()
    solution = solve([50, 50], [50, 50], pinned={0: 1})
    assert solution.assignment.tolist() == [1, 0]
    assert solution.certain.all()
    assert solve([50, 60], [50, 60], pinned={0: 1}).fit is Fit.NONE


def test_totals_overrule_a_classifier_that_is_sure():
    assert solve([50, 60], [50, 60], [[0, 1], [1, 0]]).assignment.tolist() == [0, 1]


def test_nothing_to_place():
    assert solve([], []).fit is Fit.FOUND
    assert solve([], [5]).fit is Fit.NONE
    assert solve([5], []).fit is Fit.NONE


def test_a_problem_past_the_limit_is_left_alone():
    assert solve([1] * 6000, [60] * 100).fit is Fit.UNKNOWN


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"amounts": [1.5, 2]}, "Amounts and totals must be whole numbers. Give them in cents."),
        ({"amounts": [2**60, 2]}, "The amounts are too large to add up. Give them in a larger unit."),
        ({"odds": [[1, 1]]}, "The odds do not fit the problem."),
        ({"odds": [[1, 1], [1]]}, "The odds do not fit the problem."),
        ({"odds": [[1, math.nan], [1, 1]]}, "The odds do not fit the problem."),
        ({"pinned": {0: 2}}, "Item 0 cannot be pinned to class 2. Count both from 0."),
        ({"tolerance": -1}, "A tolerance of -1 is out of range."),
        ({"effort": 0}, "An effort of 0 is out of range."),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(**{"amounts": [1, 2], "totals": [1, 2], **arguments})
