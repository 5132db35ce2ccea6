from decimal import Decimal

import pytest
from samples.einvoices import amounts, cii, only_invoice

ITEMS = [("item", "100.00"), ("item", "20.50")]


def test_group_and_information_lines_are_not_counted():
    lines = [("Set", "120.50"), ("Toner", "100.00"), ("Papier", "20.50"), ("Karton", "0.00")]
    content = cii(lines, bases={"19": "120.50"}, statuses=["GROUP", "DETAIL", "DETAIL", "INFORMATION"])
    assert amounts(only_invoice(content)) == ITEMS


def test_self_billing_is_a_cost():
    assert amounts(only_invoice(cii(code="389"))) == ITEMS


@pytest.mark.parametrize(("bases", "rate"), [({"19": "200.00"}, 19), ({"19": "200.00", "7": "31.00"}, None)])
def test_the_minimum_profile_has_a_rate_only_where_one_fits(bases, rate):
    (line,) = only_invoice(cii([], bases=bases).replace(b"ram:ApplicableTradeTax", b"ram:Other")).lines
    assert (line.amount, line.vat_rate) == (sum(map(Decimal, bases.values())), rate)
