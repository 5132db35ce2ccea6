import numpy as np
from hypothesis import given, settings
from samples.knapsacks import brute_force, small_invoices

from kontier.reconcile.constraint_propagation import prune_choices
from kontier.reconcile.knapsack import Knapsack


@settings(max_examples=200)
@given(small_invoices())
def test_pruning_strikes_out_nothing_that_fits(invoice):
    amounts, totals, tolerance, odds = invoice
    allowed = prune_choices(Knapsack.of(amounts, totals, tolerance), np.ones(odds.shape, bool))
    for assignment in brute_force(amounts, totals, tolerance):
        assert allowed[np.arange(len(amounts)), assignment].all()
