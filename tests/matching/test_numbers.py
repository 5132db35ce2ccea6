import pytest

from kontier.matching.numbers import is_mangled, is_near, same_number

LONG = "RECHNUNG-2025-NIEDERLASSUNG-NORD-ABTEILUNG-7-000123"


@pytest.mark.parametrize(
    "one, other",
    [
        ("RE 2025.17", "re-2025-17"),
        ("00123", "123"),
        ("Müß-1", "Muss1"),
        (LONG, LONG[:36]),
        (LONG[-36:], LONG),
    ],
)
def test_a_number_is_the_same_however_a_ledger_cleans_or_cuts_it(one, other):
    assert same_number(one, other)


@pytest.mark.parametrize("one, other", [("", ""), ("M-77001", "M-77002"), (LONG, LONG[:-1] + "4")])
def test_blanks_and_the_next_number_are_not_the_same(one, other):
    assert not same_number(one, other)


@pytest.mark.parametrize(
    "written, number, expected",
    [
        ("2,02503E+16", "20250312000123456", True),
        ("2,02504E+16", "20250312000123456", False),
        ("20250312000123400", "20250312000123456", True),
        ("Mrz 25", "3-25", True),
        ("25-Mar", "03/2025", True),
        ("Apr 25", "3-25", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_number(written, number, expected):
    assert is_mangled(written, number) is expected


@pytest.mark.parametrize(
    "one, other, expected",
    [
        ("RE-4711", "RE-4771", True),
        ("RE-4711", "RE-7411", True),
        ("RE-4711", "4711", True),
        ("RE-4711", "RE-4822", False),
        ("1", "2", False),
    ],
)
def test_a_typo_or_a_part_is_near(one, other, expected):
    assert is_near(one, other) is expected
