from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kontier.domain.coding import split_amounts
from kontier.domain.problems import InputError
from kontier.domain.review import Part


@given(
    st.decimals(-(10**6), 10**6, places=2).filter(lambda whole: abs(whole) >= 1),
    st.lists(st.integers(2, 19), min_size=1, max_size=5),
)
def test_percentages_add_up_to_the_cent(whole, shares):
    shares.append(100 - sum(shares))
    amounts = split_amounts(whole, [Part(percent=Decimal(share)) for share in shares])
    assert sum(amounts) == whole
    assert all(
        abs(amount - whole * share / 100) <= Decimal("0.03")
        for amount, share in zip(amounts, shares, strict=True)
    )
    assert all(amount == round(amount, 2) for amount in amounts)


@pytest.mark.parametrize(
    "parts, cause",
    [
        ([Part()], "at least two parts"),
        ([Part(), Part()], "Only one part can take the rest"),
        (
            [Part(amount=Decimal(60)), Part(amount=Decimal("39.99"))],
            "The parts add up to 99.99, not to 100.00",
        ),
        ([Part(percent=Decimal(70)), Part(percent=Decimal(20))], "The parts add up to 90.00"),
        ([Part(amount=Decimal(120)), Part()], "between zero and the line's 100.00"),
        ([Part(amount=Decimal("Infinity")), Part()], "no usable number"),
    ],
)
def test_parts_that_do_not_add_up_are_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        split_amounts(Decimal(100), parts)
