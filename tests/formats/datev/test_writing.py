import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples.exports import cells
from samples.tables import good

from kontier.domain.exports import LedgerRow
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings, ledger_number
from kontier.formats.datev import writing
from kontier.formats.datev.writing import write_bookings, write_creditors

LEDGER = LedgerSettings(1001, 42, datetime.date(2024, 1, 1), 4, "03")
CREATED = datetime.datetime(2025, 4, 1, 9, 30, 5, 7000)
ROW = LedgerRow(datetime.date(2025, 3, 4), "R-1", "70001", "0480", Decimal("119.00"), "9", "Regal")


def written(*rows, ledger=LEDGER):
    return write_bookings(rows, ledger, "März", CREATED)


def test_the_header_and_a_row():
    days = {"due_date": datetime.date(2025, 4, 3), "service_date": datetime.date(2025, 2, 28)}
    (file,) = written(replace(ROW, cost_centre="K1", **days))
    header, _, row, end = file.content.decode("cp1252").split("\r\n")
    assert header == (
        '"EXTF";700;21;"Buchungsstapel";13;20250401093005007;;"RE";"";"";1001;42;20250101;4;20250304;'
        '20250304;"März";"";1;0;0;"EUR";;"";;;"03";;;"";""'
    )
    assert row.startswith('119,00;"H";"";;;"";70001;0480;"9";0403;"R-1";"";;"Regal";')
    assert (file.name, end) == ("EXTF_Buchungsstapel_2025.csv", "")
    assert [len(record) for record in cells(file)] == [31, 125, 125]
    named = dict(zip(*cells(file)[1:], strict=True))
    wanted = ("KOST1 - Kostenstelle", "Festschreibung", "Leistungsdatum", "Fälligkeit")
    assert [named[heading] for heading in wanted] == ["K1", "0", "28022025", "03042025"]


def test_a_zero_amount_gives_no_row():
    assert len(cells(written(ROW, replace(ROW, amount=Decimal(0)))[0])) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 € – „Büro“", "5 € – „Büro“"),
        ('3" Rolle;\r\nzwei', '3" Rolle; zwei'),
        ("Łódź 纸", "Lódz ?"),
        ("x" * 70, "x" * 60),
        ("=1+1", "'=1+1"),
    ],
)
def test_texts_are_windows_1252_on_one_line(text, expected):
    assert cells(written(replace(ROW, text=text))[0])[2][13] == expected


def test_an_invoice_number_is_cleaned_as_for_matching():
    assert ledger_number("Rg. Nr 2025_1/ä–ß") == "RgNr20251/a-ss"
    assert cells(written(replace(ROW, number="R. " + "1" * 40))[0])[2][10] == "R" + "1" * 35


def test_one_file_per_fiscal_year_and_per_limit_of_rows(monkeypatch):
    monkeypatch.setattr(writing, "ROWS_PER_FILE", 2)
    summer = replace(LEDGER, fiscal_year_start=datetime.date(2020, 7, 1))
    files = written(replace(ROW, date=datetime.date(2025, 7, 1)), ROW, ROW, ROW, ledger=summer)
    assert [(file.name[20:], cells(file)[0][12], len(cells(file)) - 2) for file in files] == [
        *(("2024.csv", "20240701", 2), ("2024_2.csv", "20240701", 1), ("2025.csv", "20250701", 1))
    ]


rows = st.builds(
    LedgerRow,
    st.dates(datetime.date(2023, 1, 1), datetime.date(2026, 12, 31)),
    st.text(max_size=40),
    st.sampled_from(["70001", "99999"]),
    st.sampled_from(["0480", "4930", "3400"]),
    st.integers(-(10**11), 10**11).filter(bool).map(lambda cents: Decimal(cents).scaleb(-2)),
    st.sampled_from(["", "9", "8", "40", "94"]),
    st.text(max_size=70),
)


@given(st.lists(rows, max_size=6), st.sampled_from([1, 7]))
def test_reading_back_gives_the_same_postings(rows, month):
    rows = [replace(row, number=f"{index}-{row.number}") for index, row in enumerate(rows)]
    files = written(*rows, ledger=replace(LEDGER, fiscal_year_start=datetime.date(2024, month, 1)))
    result = [
        (entry.date, entry.number, entry.supplier.creditor, cost.account, -owed.amount, cost.tax_key)
        for file in files
        for entry in good(file.content).entries
        for owed, cost in [entry.postings]
    ]
    expected = [(r.date, ledger_number(r.number), r.creditor, r.account, r.amount, r.tax_key) for r in rows]
    assert sorted(result) == sorted(expected)


def test_creditors_read_back():
    party = Party("Società Esempio", "IT00000000001", iban="IT00X000", creditor="70002")
    file = write_creditors([party], LEDGER, CREATED)
    assert [len(row) for row in cells(file)] == [31, 254, 254]
    assert good(file.content).creditors == (party,)
