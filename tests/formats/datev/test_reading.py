import datetime
from decimal import Decimal

import pytest
from samples.datev import account_names, bookings, creditors, header, row
from samples.tables import booked, good, refusal

from kontier.domain.accounts import Account
from kontier.domain.files import Source
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings

INVOICE = row("119,00", "H", 70001, 4930, "9")


def journal(*rows, **settings):
    return good(bookings(*rows, **settings).content)


def costs(*rows, **settings):
    return [posting[2:] for posting in booked(journal(*rows, **settings))]


def test_a_row_becomes_a_net_expense_and_a_payable():
    contents = journal(INVOICE)
    assert contents.ledger == LedgerSettings(1001, 42, datetime.date(2025, 1, 1), 4, "03")
    (entry,) = contents.entries
    assert (entry.number, entry.date, entry.supplier) == (
        "R-1",
        datetime.date(2025, 3, 14),
        Party(creditor="70001"),
    )
    assert [(p.account, p.role, p.amount, p.gross, p.tax_key) for p in entry.postings] == [
        ("70001", "payable", -119, None, ""),
        ("4930", "expense", 100, 119, "9"),
    ]


def test_the_expense_is_found_on_either_side_and_gets_its_zero_back():
    assert costs(row("119", "S", 480, 70001, "9")) == [("0480", "100.00")]
    assert costs(row("119,00", "S", 70001, 4930, "9")) == [("4930", "-100.00")]
    assert costs(row("119,00", "H", 1000, 4930, "9")) == [("4930", "100.00")]


@pytest.mark.parametrize(
    ("account", "key", "net"),
    [
        *((4930, "8", "119.00"), (4930, "401", "107.00"), (4930, "", "127.33"), (4930, "94", "127.33")),
        *((4930, "95", "151.52"), (3400, "", "107.00"), (3300, "", "119.00"), (3400, "40", "127.33")),
        *((3425, "", "127.33"), (3435, "", "151.52"), (3143, "", "151.52"), (3130, "", "136.24")),
        *((4930, "99", "107.00"), (4930, "98", "119.00"), (4930, "6501", "151.52"), (4930, "39", "107.00")),
    ],
)
def test_gross_becomes_net_by_key_or_automatic_account(account, key, net):
    assert costs(row("127,33", "H", 70001, account, key)) == [(str(account), net)]


def test_the_case_of_a_reverse_charge_is_kept():
    (entry,) = journal(row("100", "H", 70001, 4930, "94") + ";" * 29 + "7").entries
    assert [posting.tax_case for posting in entry.postings] == ["", "7"]


def test_key_400_takes_the_rate_from_its_own_column():
    assert costs(row("107", "H", 70001, 4930, "400") + ";" * 105 + "7,00") == [("4930", "100.00")]
    assert journal(row("107", "H", 70001, 4930, "400")).warnings


def test_other_charts_lengths_and_years():
    assert costs(row("119", "H", 70001, 5400), chart="04") == [("5400", "100.00")]
    assert costs(row("119", "H", 7000001, 340010), length=6) == [("340010", "100.00")]
    assert costs(row("116", "H", 70001, 4930, "9", day="0109"), start="20200101") == [("4930", "100.00")]


def test_a_missing_chart_is_told_from_the_accounts():
    contents = journal(row("119", "H", 70001, 5400), chart="")
    assert (contents.ledger.chart, booked(contents)[0][3]) == ("04", "100.00")
    assert "The accounts are those of SKR04." in contents.warnings[0].cause


def test_an_unknown_key_is_reported_and_not_guessed():
    contents = journal(row("100,00", "H", 70001, 4900, "777"))
    assert booked(contents)[0][3] == "100.00"
    assert str(contents.warnings[0]) == (
        "t.csv, row 3: Tax key 777 is not known to Kontier, so its rows keep their written amounts."
    )


@pytest.mark.parametrize(
    ("other", "role"),
    [
        (row("119,00", "S", 70001, 1200), "payment"),
        (row("2,38", "S", 70001, 3736), "payment"),
        (row("119,00", "S", 70001, 1890), "payment"),
        (row("500,00", "H", 70001, 9009), "opening"),
        (row("500,00", "S", 420, 9000), "opening"),
        (row("19,00", "H", 70001, 1576), "vat"),
        (row("50,00", "S", 4830, 420), "other"),
        (row("119,00", "S", 10001, 8400), "other"),
    ],
)
def test_what_is_no_purchase_is_kept_but_is_no_expense(other, role):
    contents = journal(INVOICE, other)
    assert booked(contents) == [("R-1", "70001", "4930", "100.00")]
    assert booked(contents, role)
    assert sum(len(entry.postings) for entry in contents.entries) == 4


def test_a_reversal_joins_its_invoice_and_is_not_flipped_again():
    contents = journal(
        INVOICE, row("119,00", "S", 70001, 4930, "29", day="2003"), row("119", "H", 70001, 4940, "9")
    )
    assert len(contents.entries) == 1
    assert [posting[2:] for posting in booked(contents)] == [
        ("4930", "100.00"),
        ("4930", "-100.00"),
        ("4940", "100.00"),
    ]


def test_a_split_through_one_account_stays_with_its_invoice():
    (entry,) = journal(row("119,00", "H", 70001, 1590, "9"), row("100,00", "H", 1590, 4930)).entries
    expenses = [(posting.account, posting.amount) for posting in entry.postings if posting.role == "expense"]
    assert expenses == [("1590", 100), ("1590", -100), ("4930", 100)]


def test_one_number_from_two_creditors_is_two_invoices():
    assert len(journal(INVOICE, row("10", "H", 70002, 4930)).entries) == 2


def test_a_fiscal_year_need_not_start_in_january():
    contents = journal(
        row("1", "H", 70001, 4930, day="107"), row("1", "H", 70001, 4930, day="2902"), start="20230701"
    )
    assert [str(entry.date) for entry in contents.entries] == ["2023-07-01", "2024-02-29"]


@pytest.mark.parametrize("foreign", ["GBP;0,830000;;", "GBP;;100,00;EUR"])
def test_foreign_currency(foreign):
    posting = journal(row("83,00", "H", 70001, 4930, foreign=foreign)).entries[0].postings[1]
    assert (posting.amount, posting.foreign_amount, posting.currency) == (100, Decimal(83), "GBP")


def test_other_producers_spellings():
    content = bookings(row("119,00", "H", 70001, 4930, "9", text="Büro – 5 €") + ";", mark="DTVF").content
    as_utf8 = content.decode("cp1252").replace("\r\n", "\n").replace('"', "").encode("utf-8-sig")
    assert good(content).entries == good(as_utf8).entries
    assert good(content).entries[0].postings[0].text == "Büro – 5 €"


def test_account_names():
    contents = good(
        account_names('480;"Tools";"en-GB";""', '480;"GWG";"de-DE";"Geräte"', '70001;"A"').content
    )
    assert contents.accounts == (Account("0480", "GWG", "Geräte"),)


def test_creditors_without_the_debtors():
    person = b'70002;"";"";"Muster";"Erika";"";"1";"";"DE";"000000001"' + b";" * 35 + b'"DE00"\r\n'
    contents = good(creditors((10000, "Kunde"), (70001, "Muster GmbH")).content + person)
    assert contents.creditors == (
        Party("Muster GmbH", creditor="70001"),
        Party("Erika Muster", "DE000000001", iban="DE00", creditor="70002"),
    )
    assert [(skipped.row, skipped.reason) for skipped in contents.report.skipped] == [(3, "not a creditor")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            header("46;Zahlungsbedingungen;2").encode(),
            'DATEV files of the kind "Zahlungsbedingungen" are not read.',
        ),
        (
            bookings(start="").content,
            "row 1: Field 13 of the DATEV header does not hold the start of the fiscal",
        ),
        (
            bookings(row("1", "H", 70001, 4930, day="3102")).content,
            'column "Datum": "3102" is not a day and month',
        ),
        (bookings(row("1", "", 70001, 4930)).content, 'row 3, column "S/H": A blank cell is no side'),
        (bookings(row("1", "H", 70001, "Büro")).content, '"Büro" is not an account of 4 digits'),
    ],
)
def test_refusals(content, message):
    assert message in refusal(content)


def test_datev_exports_alone_give_suggestions(books):
    rows = [row("119,00", "H", 70001, 4930, "9", number=f"A{n}", text="Toner") for n in range(4)]
    rows += [row("119,00", "S", 70001, 1200, day="2803", number=f"A{n}", text="Toner") for n in range(4)]
    rows += [row("59,50", "H", 70002, 4920, "9", number=f"B{n}", text="Mobilfunk") for n in range(4)]
    rows += [row("5,00", "H", 70002, 4970, number="X"), row("5,00", "S", 70002, 4970, "20", number="X")]
    names = account_names('4930;"Bürobedarf";"de-DE";""')
    assert not books.imports.add(
        [bookings(*rows), creditors((70001, "Muster Büro"), (70002, "Funk AG")), names]
    ).unreadable
    new = Source("new.csv", b"supplier;amount\nFunk AG;50\nMuster B\xc3\xbcro;100\n")
    ranked = [
        [suggestion.account for suggestion in advice.suggestions]
        for advice in books.suggestions.for_files([new])
    ]
    assert [accounts[0] for accounts in ranked] == ["4920", "4930"]
    assert {line.line.account for line in books.lines.find().items} == {"4920", "4930"}


def test_rent_under_one_number_is_an_entry_each_month():
    months = (row("500,00", "H", 70001, 4210, day=f"010{month}", number="MIETE") for month in (1, 2, 3))
    assert [entry.date.month for entry in journal(*months).entries] == [1, 2, 3]


def test_a_line_above_the_header_is_skipped():
    assert booked(good(b"sep=;\r\n" + bookings(INVOICE).content)) == booked(journal(INVOICE))
