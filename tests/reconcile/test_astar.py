import pytest
from hypothesis import given
from samples.knapsacks import brute_force, planted, small_invoices

from kontier.domain.problems import InputError
from kontier.reconcile.astar import astar


@given(small_invoices())
def test_astar_makes_the_fewest_changes(invoice):
    amounts, totals, tolerance, odds = invoice
    labels = odds.argmax(axis=1)
    fitting = brute_force(amounts, totals, tolerance)
    corrected = astar(amounts, totals, labels.tolist(), tolerance=tolerance)
    if not fitting:
        assert corrected is None
        return
    assert tuple(corrected) in fitting
    assert (labels != corrected).sum() == min((labels != assignment).sum() for assignment in fitting)


def test_astar_gives_up_at_its_limit():
    amounts, totals, odds, _ = planted(0, 60, 6, 0.5)
    assert astar(amounts, totals, odds.argmax(axis=1).tolist(), limit=2000) is None


def test_astar_refuses_labels_that_name_no_class():
    with pytest.raises(InputError, match="The labels do not fit the problem"):
        astar([1, 2], [1, 2], [0, 2])
