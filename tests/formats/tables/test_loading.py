import datetime
from decimal import Decimal

import pytest
from samples.tables import flat, good, lines_of, ods, refusal, xlsx

from kontier.domain.files import SkippedRow, SkipReason

HEADINGS = "invoice_id;date;supplier;description;amount;account"
ROWS = ["R1;2025-03-14;Müller Büro;Toner;10.50;0480", "R2;2025-03-15;Total Tankstelle;Diesel;20.00;4530"]
EXPECTED = [
    ("R1", datetime.date(2025, 3, 14), "Müller Büro", "Toner", Decimal("10.50"), "0480"),
    ("R2", datetime.date(2025, 3, 15), "Total Tankstelle", "Diesel", Decimal(20), "4530"),
]
CELLS = [HEADINGS.split(";"), [*EXPECTED[0][:4], 10.5, "0480"], [*EXPECTED[1][:4], 20, 4530]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("delimiter", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_encodings_and_delimiters(encoding, delimiter, newline):
    text = newline.join([HEADINGS, *ROWS]).replace(";", delimiter)
    assert flat(good(text.encode(encoding))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["£5", "€", "ä", "„m² – ½“"])
def test_a_lone_special_character_anywhere(encoding, text):
    rows = [text, "supplier;amount", *["Plain;1"] * 2000, f"{text};2"]
    for content in ("\n".join(rows), "\n".join(rows[1:])):
        assert good(content.encode(encoding)).invoices[-1].supplier.name == text


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_workbooks(workbook):
    assert flat(good(workbook([["Purchases"], *CELLS]))) == EXPECTED


def test_a_workbooks_numbers_need_no_decimal_mark():
    cells = [["supplier", "amount"], ["A", 1.234], ["B", "2.345"], ["C", "7,50"], ["D", 0.1 + 0.2]]
    assert [str(line.amount) for line in lines_of(good(xlsx(cells)))] == ["1.234", "2345", "7.50", "0.3"]


def test_sheets_with_the_same_headings_are_joined_and_others_reported():
    contents = good(xlsx([["Read me"]], CELLS[:2], [["April"], CELLS[0], CELLS[2]]))
    assert flat(contents) == EXPECTED
    assert contents.report.skipped == (SkippedRow(1, SkipReason.ABOVE_HEADINGS, "Sheet3"),)
    assert 'The sheet "Sheet1" has other headings and was not read.' in str(contents.warnings[0])
    assert "sheet Sheet2, row 2, column" in refusal(xlsx(CELLS, [CELLS[0], ["R", "soon", "A", "B", 1, 1]]))


def test_two_columns_of_one_name_need_a_choice():
    rows = ["supplier;Amount;Amount", "A;1;2"]
    assert refusal(rows).endswith('Choose with --map "amount=Amount" or --map "amount=Amount #2".')
    assert lines_of(good(rows, columns={"amount": "Amount #2"}))[0].amount == 2


def test_broken_rows_are_refused_with_their_place():
    assert refusal(["supplier,amount", "A,12,50"]).startswith("t.csv, row 2: The row has 3 cells under 2")
    assert refusal(["supplier,amount", "A,1", '"B,2', "C,3"]).startswith(
        "t.csv, row 3: A quotation mark opens"
    )
    assert refusal(b"\n\n") == "t.csv: The file is empty. Export it again."
    assert "bytes that are no text" in refusal(b"supplier,amount\nA,1\nB\0\0\0\0\0,2")


def test_stray_quotation_marks_between_tabs_are_text():
    assert lines_of(good(["description\tamount", '"3" caster\t1']))[0].description == '"3" caster'
