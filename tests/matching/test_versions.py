import datetime
from decimal import Decimal

import pytest

from kontier.domain.journal import Posting
from kontier.matching.versions import Version, choose


def counting(*versions):
    """The ids that count. Each version is (file, number, rows, stamp, own export), and its id its place."""
    day = datetime.date(2025, 3, 1)
    heads = [Version(key, one[0], 1, one[1], day, *one[3:]) for key, one in enumerate(versions)]
    rows = {
        key: [Posting(account, Decimal(amount)) for account, amount in one[2].items()]
        for key, one in enumerate(versions)
    }
    return sorted(rows.keys() - choose(heads, lambda _: rows, {}).replaced_by.keys())


@pytest.mark.parametrize(
    ("first", "second", "last"),
    [
        (("",), ("",), 1),
        (("20250902",), ("20250901",), 0),
        (("20250902",), ("",), 1),
        (("20250901",), ("20250902", True), 0),
        (("20250902", True), ("20250901",), 1),
    ],
)
def test_the_version_made_last_counts_but_never_our_own(first, second, last):
    assert counting((1, "7", {"4930": 50}, *first), (2, "7", {"4980": 50}, *second)) == [last]


def test_fewer_rows_are_an_excerpt_unless_a_stamp_shows_them_to_be_later():
    whole, part = {"4930": 50, "4980": 20}, {"4930": 50}
    assert counting((1, "7", whole), (2, "7", part)) == [0]
    assert counting((1, "7", whole, "20250901"), (2, "7", part, "20250902")) == [1]


@pytest.mark.parametrize(
    ("number", "mangled"), [("00123", "123"), ("20250312000123456", "2,02503E+16"), ("3-25", "Mrz 25")]
)
def test_the_original_counts_beside_a_spreadsheets_copy_in_either_order(number, mangled):
    rows = {"4930": 50}
    assert counting((1, number, rows), (2, mangled, rows)) == [0]
    assert counting((1, mangled, rows), (2, number, rows)) == [1]


def test_two_numbers_that_a_spreadsheet_rounded_to_one_are_not_doubled():
    originals = (1, "20250312000123456", {"4930": 50}), (1, "20250312000123457", {"4980": 20})
    assert counting(*originals, (2, "2,02503E+16", {"4930": 50, "4980": 20})) == [0, 1]
