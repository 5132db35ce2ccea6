import datetime

import pytest
from samples.tables import good, lines_of, refusal

from kontier.domain.files import DateOrder


def column(heading, *cells):
    return [f"supplier\t{heading}", *(f"Muster\t{cell}" for cell in cells)]


def dates(*cells, **options):
    return [str(invoice.date) for invoice in good(column("date", *cells), **options).invoices]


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


def test_an_italian_heading_puts_the_day_first_unless_a_date_says_otherwise():
    assert good(column("Data", "10/01/2025")).invoices[0].date == datetime.date(2025, 1, 10)
    assert good(column("Data", "10/01/2025", "10/13/2025")).invoices[0].date == datetime.date(2025, 10, 1)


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
