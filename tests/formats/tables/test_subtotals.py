import datetime
from decimal import Decimal

import pytest
from samples.tables import flat, good, lines_of

HEADINGS = "invoice_id;date;supplier;description;amount;account"
ROWS = ["R1;2025-03-14;Müller Büro;Toner;10.50;0480", "R2;2025-03-15;Total Tankstelle;Diesel;20.00;4530"]
EXPECTED = [
    ("R1", datetime.date(2025, 3, 14), "Müller Büro", "Toner", Decimal("10.50"), "0480"),
    ("R2", datetime.date(2025, 3, 15), "Total Tankstelle", "Diesel", Decimal(20), "4530"),
]


def skipped(contents):
    return [(skipped_row.row, skipped_row.reason) for skipped_row in contents.report.skipped]


def test_titles_subtotals_and_notes_are_skipped_and_reported():
    contents = good(
        [
            *("Purchases, March", "", HEADINGS, ROWS[0], ";;;;10.50;", ";;;;;", HEADINGS, ROWS[1]),
            *(";;Summe Total Tankstelle;;20.00;", "Gesamt;;;;30.50;", "Exported by the ledger"),
        ]
    )
    assert flat(contents) == EXPECTED
    assert skipped(contents) == [
        *((1, "above the headings"), (5, "a subtotal"), (7, "repeats the headings"), (9, "a subtotal")),
        *((10, "a subtotal"), (11, "holds no posting")),
    ]


@pytest.mark.parametrize("label", [";Total;;;30.50;", ";;;;30.50;Summe 4530", ";;Müller Büro;;30.50;"])
def test_a_subtotal_is_known_by_its_shape(label):
    assert flat(good([HEADINGS, *ROWS, label])) == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        [HEADINGS, *ROWS, "R3;2025-03-16;Total;Total;30.50;4530"],
        ["supplier;amount", "A;10", "B;20", "Total Tankstelle;30"],
        ["supplier;amount", "A;10", "B;20", "Total;45"],
        ["supplier;amount;account", "A;10;1", "B;20;2", "Total;30;4530"],
        [HEADINGS, ROWS[0], ";;;Toner, second box;10.50;", ROWS[1]],
    ],
)
def test_a_posting_is_no_subtotal_for_its_text_or_its_amount(rows):
    assert len(lines_of(good(rows))) == 3
