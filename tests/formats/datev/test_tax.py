import datetime
from decimal import Decimal

import pytest

from kontier.domain.exports import LedgerRow
from kontier.domain.journal import LedgerSettings
from kontier.formats.datev.tax import choose_tax_key

LEDGER = LedgerSettings(1001, 42, datetime.date(2024, 1, 1), 4, "03")
ROW = LedgerRow(datetime.date(2025, 3, 4), "R-1", "70001", "0480", Decimal("119.00"), "9", "Regal")


@pytest.mark.parametrize(
    ("usual", "account", "rate", "key"),
    [
        *(("9", "3400", 19, ""), ("9", "4930", 7, "8"), ("", "4930", 19, "9"), ("9", "4930", 0, "")),
        *(
            ("94", "4930", 0, "94"),
            ("19", "4930", 19, "9"),
            ("40", "4930", 19, "40"),
            ("9", "4930", None, "9"),
        ),
    ],
)
def test_a_suggested_key_never_contradicts_the_invoice(usual, account, rate, key):
    assert choose_tax_key(usual, account, rate and Decimal(rate), ROW.date, LEDGER) == key
