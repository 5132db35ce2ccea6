from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.tables import good, lines_of, refusal

from kontier.domain.files import DecimalMark


def column(heading, *cells):
    return [f"supplier\t{heading}", *(f"Muster\t{cell}" for cell in cells)]


def amounts(*cells, **options):
    return [line.amount for line in lines_of(good(column("amount", *cells), **options))]


@pytest.mark.parametrize(
    "cell",
    [
        *("-1234.50", "-1.234,50", "1.234,50-", "(1,234.50)", "-£1,234.50", "£-1,234.50", "-1 234,50 €"),
        *(
            "EUR -1234,5",
            "−1'234.50",
            "-1\u202f234,50",
            "1,234.50 CR",
            "1.234,50 H",
            "-1.2345E+3",
            "'-1234.5",
        ),
        *("-１２３４．５０", "-1234.5000000000002"),
    ],
)
def test_spellings_of_one_amount(cell):
    assert amounts(cell) == [Decimal("-1234.50")]


def test_dashes_are_zero_and_blanks_are_nothing():
    assert amounts("£-", " - ", "12,-", "n/a", "") == [0, 0, 12, None, None]


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,"]))
def test_amounts_survive_any_countrys_marks(cents, marks):
    values = [Decimal(count).scaleb(-2) for count in cents]
    assert amounts(*(f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values)) == values


def test_the_column_settles_a_doubtful_amount():
    assert amounts("1.234", "5,50")[0] == 1234
    assert amounts("1.234", "5.50")[0] == Decimal("1.234")
    assert amounts("1.234", "7", decimal_mark=DecimalMark.COMMA) == [1234, 7]


@pytest.mark.parametrize("others", [["7"], ["5,50", "6.50"]])
def test_a_doubtful_amount_names_the_option(others):
    assert refusal(column("amount", "1.234", *others)) == (
        't.csv, row 2, column "amount": "1.234" can have a decimal mark or a thousands mark, and the other '
        "amounts do not tell which. Say which mark stands before the cents: --decimal-mark comma or "
        "--decimal-mark point."
    )


@pytest.mark.parametrize("cell", ["about 5", "inf", "#DIV/0!", "1,23,4", "-5-", "1e99", "1" * 14, "1.2.3"])
def test_what_is_no_amount_is_refused(cell):
    assert refusal(column("amount", "1", cell)) == (
        f't.csv, row 3, column "amount": "{cell}" is not an amount. '
        "Correct the cell, or name the right column with --map amount=HEADING."
    )
