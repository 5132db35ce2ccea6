"""The percentages that are read from a split's amounts."""

from decimal import Decimal

from hypothesis import given, seed
from hypothesis import strategies as st

from kontier.predict.purchases import has_ratio, roundest_percents


@seed(11)
@given(st.lists(st.decimals("0.05", "50000", places=2), min_size=2, max_size=6))
def test_the_percentages_make_a_hundred_and_give_the_amounts_back(amounts):
    percents = roundest_percents(amounts)
    assert sum(percents) == 100
    assert min(percents) > 0
    assert has_ratio(amounts, percents)


def test_rounded_cents_do_not_make_odd_percentages():
    assert roundest_percents([Decimal("8.63"), Decimal("3.70")]) == (70, 30)
