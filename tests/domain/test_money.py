from decimal import Decimal

import pytest

from kontier.domain.money import cents, infer_vat_rate, net_of_gross


def test_half_a_cent_is_rounded_away_from_zero():
    assert (cents(Decimal("0.125")), cents(Decimal("-0.125"))) == (Decimal("0.13"), Decimal("-0.13"))


def test_vat_is_taken_out_of_a_gross_amount():
    assert net_of_gross(Decimal(100), Decimal(19)) == Decimal("84.03")


@pytest.mark.parametrize(
    ("net", "vat", "usual", "half_percent"),
    [
        ("100", "19.01", 19, 19),
        ("-100", "-7", 7, 7),
        ("100", "13.50", None, Decimal("13.5")),
        ("100", "8.10", Decimal("8.1"), None),
        ("100", "13.20", None, None),
        ("100", "-19", None, None),
        ("0", "0", None, None),
    ],
)
def test_a_vat_rate_is_inferred_only_where_one_fits_to_the_cent(net, vat, usual, half_percent):
    assert infer_vat_rate(Decimal(net), Decimal(vat)) == usual
    assert infer_vat_rate(Decimal(net), Decimal(vat), any_half_percent=True) == half_percent
