import datetime
from decimal import Decimal

import pytest
from samples.documents import by_account, codes, document, entry_of, line

from kontier.domain.coding import Part
from kontier.domain.invoices import LineKind
from kontier.domain.periods import ServicePeriod

LICENCE = line(
    3600, Part("4964", accrual=ServicePeriod(datetime.date(2026, 1, 1), datetime.date(2028, 12, 31)))
)


@pytest.mark.parametrize(
    ("others", "prepaid", "released"),
    [
        ([line(-360, "4964", kind=LineKind.DISCOUNT)], "3240.00", 3240),
        ([line(-360, "4964", text="10 % Treuerabatt")], "3240.00", 3240),
        ([line(-360, "4930", kind=LineKind.DISCOUNT)], "3240.00", 3240),
        ([line(400, "4964"), line(-400, "4964", kind=LineKind.DISCOUNT)], "3240.00", 3240),
        ([line(400, "4930"), line(-40, "4930", kind=LineKind.DISCOUNT)], "3600.00", 3600),
        ([line(30, "4964", kind=LineKind.CHARGE)], "3630.00", 3630),
        ([line(30, "4910", kind=LineKind.CHARGE)], "3600.00", 3600),
    ],
)
def test_a_discount_or_charge_is_accrued_with_its_lines(others, prepaid, released):
    entry = entry_of(document(LICENCE, *others))
    assert by_account(entry)["0980"] == prepaid
    assert sum(release.amount for release in entry.releases) == released


@pytest.mark.parametrize(
    ("lines", "is_held"),
    [
        ([line(790, "0480"), line(40, "0480", text="Versand")], True),
        ([line(790, "0480"), line(40, "0480", kind=LineKind.CHARGE)], True),
        ([line(790, "0480"), line(40, "4910", text="Versand")], False),
        ([line(790, "0480"), line(40, "0480", text="Versandtasche")], False),
        ([line(850, "0480"), line(-85, "0480", kind=LineKind.DISCOUNT)], False),
        ([line(1560, "0480", quantity=Decimal(2)), line(40, "0480", text="Spese di trasporto")], False),
        ([line(900, "0480", text="Delivery bike")], True),
        ([line(900, "0480", text="Delivery bike"), line(20, "0480")], True),
    ],
)
def test_the_low_value_limit_counts_what_is_booked_with_the_asset(lines, is_held):
    assert codes(entry_of(document(*lines))) == ["above_low_value"] * is_held
