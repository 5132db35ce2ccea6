import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.tables import good, lines_of, refusal

from kontier.domain.files import DateOrder, DecimalMark


def column(heading, *cells):
    return [f"supplier\t{heading}", *(f"Muster\t{cell}" for cell in cells)]


def amounts(*cells, **options):
    return [line.amount for line in lines_of(good(column("amount", *cells), **options))]


def dates(*cells, **options):
    return [str(invoice.date) for invoice in good(column("date", *cells), **options).invoices]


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


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2025-03-04",
            "2025/3/4",
            "4.3.2025",
            "04.03.25",
            "20250304",
            "45720",
            "04-Mar-25",
            "March 4th, 2025",
        ),
        *(
            "4. März 2025",
            "4 marzo 2025",
            "4 de marzo de 2025",
            "mar. 4 mars 2025",
            "2025-03-04T10:00:00+01:00",
        ),
        "04.03.2025 10:15",
    ],
)
def test_spellings_of_one_date(cell):
    assert dates(cell) == ["2025-03-04"]


def test_the_column_settles_the_order_of_day_and_month():
    assert dates("01/02/2025", "13/02/2025")[0] == "2025-02-01"
    assert dates("01/02/2025", "02/13/2025")[0] == "2025-01-02"
    assert dates("01/02/2025", date_order=DateOrder.MDY) == ["2025-01-02"]
    assert dates("25-02-01", date_order=DateOrder.YMD) == ["2025-02-01"]
    assert dates("02/02/2025") == ["2025-02-02"]


def test_another_date_column_settles_it_too():
    contents = good(["supplier;date;due date", "Muster;01/02/2025;15/02/2025"])
    assert contents.invoices[0].date == datetime.date(2025, 2, 1)


def test_a_doubtful_date_names_the_option():
    assert refusal(column("date", "01/02/2025", "03/04/2025")) == (
        't.csv, row 2, column "date": "01/02/2025" can be read in more than one order of day and month, and '
        "the other dates do not tell which. Say which with --date-order dmy or mdy."
    )


def test_dates_that_cannot_be_right_are_refused():
    assert "in the same order" in refusal(column("date", "01/02/2025", "13/02/2025", "02/13/2025"))
    assert '"31.02.2025" is not a date.' in refusal(column("date", "31.02.2025"))
    assert "not a date in the order mdy" in refusal(column("date", "13/02/2025"), date_order=DateOrder.MDY)


def test_an_odd_cell_in_a_minor_column_is_only_reported():
    contents = good(["Fornitore;Imponibile;Aliquota", "Esempio;10,00;22%", "Esempio;2,00;N2.2"])
    assert [line.vat_rate for line in lines_of(contents)] == [22, None]
    assert str(contents.warnings[0]) == (
        't.csv, row 3, column "Aliquota": "N2.2" is not an amount. Such cells were read as blank.'
    )
