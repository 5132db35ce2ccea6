from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import GERMAN, by_account, codes, document, entry_of, line

from kontier.domain.coding import Part


@pytest.mark.parametrize(
    ("country", "net", "rate", "is_above"),
    [
        ("DE", 800, 19, False),
        ("DE", 801, 19, True),
        ("FR", 500, 20, False),
        ("AT", 900, 20, True),
        ("IT", 500, 22, True),
    ],
)
def test_vat_that_is_not_deducted_counts_towards_the_low_value_limit_by_country(country, net, rate, is_above):
    doctor = replace(GERMAN, country=country, deductible=Decimal(0))
    entry = entry_of(document(line(net, "0480", rate), country=country), doctor)
    assert codes(entry) == ["above_low_value"] * is_above


def test_import_vat_is_deducted_only_by_the_clients_share():
    client = replace(GERMAN, deductible=Decimal("0.6"))
    assert codes(entry_of(document(line(380, "1588", 0, "O")), client)) == ["vat_account_share"]
    split = (Part("1588", percent=Decimal(60)), Part("3850", percent=Decimal(40)))
    entry = entry_of(document(line(380, split, 0, "O")), client)
    assert (codes(entry), by_account(entry)) == ([], {"1588": "228.00", "3850": "152.00", "70001": "-380.00"})
