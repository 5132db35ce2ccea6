import datetime
from decimal import Decimal
from itertools import permutations

import pytest
from samples.einvoices import ubl
from samples.ledger import add, bookings, history, open_invoices, postings, reading, taught, totals

from kontier.domain.exports import LedgerRow
from kontier.domain.files import Source
from kontier.domain.journal import LedgerSettings
from kontier.formats.datev.writing import write_bookings
from kontier.store.state import LEDGER_SETTING, get_setting

INVOICE = ("7;2025-03-14;Büro Beispiel;Toner;50.00", "7;2025-03-14;Büro Beispiel;Kaffee;10.00")
BOOKED = ("7;2025-03-14;Büro Beispiel;4930;50.00", "7;2025-03-14;Büro Beispiel;4653;10.00")
OTHER = "8;2025-03-20;Tank Fiktiv;4530;70.00"


def test_rows_that_refer_to_open_invoices_are_their_journal(books):
    add(books, open_invoices(*INVOICE))
    add(books, totals(*BOOKED, OTHER))
    assert postings(books) == [("7", "4653", "10.00"), ("7", "4930", "50.00")]
    assert [line.account for line in taught(books)] == ["4530"]


@pytest.mark.parametrize(
    "row, state",
    [
        ("7;2025-04-02;Büro Beispiel;4930;71.40", "in ledger"),
        ("7;2025-03-14;Büro Beispiel Nord KG;4930;60.00", "in ledger"),
        ("7;2024-03-14;Büro Beispiel;4930;60.00", "open"),
        ("7;2025-02-14;Büro Beispiel;4930;60.00", "held"),
        ("7;2026-03-14;Büro Beispiel;4930;60.00", "open"),
        ("7;2025-03-14;Tank Fiktiv;4530;60.00", "held"),
    ],
)
def test_a_number_that_merely_recurs_makes_no_journal(books, row, state):
    add(books, open_invoices(*INVOICE))
    add(books, totals(row))
    assert books.entries.get(1).state == state


def test_the_user_can_say_that_it_is_history_which_then_books_equal_open_lines(books):
    add(books, open_invoices(*INVOICE))
    add(books, history(f"{INVOICE[0]};4930", f"{INVOICE[1]};4653"), role="history")
    assert bookings(books) == [("Toner", "4930"), ("Kaffee", "4653")]


@pytest.mark.parametrize(
    "invoice",
    [
        open_invoices(*INVOICE),
        Source("a.xml", ubl([("Toner", "50.00"), ("Kaffee", "10.00")], number="7", supplier="Büro Beispiel")),
    ],
)
def test_totals_that_came_before_their_invoice_become_its_journal(books, invoice):
    assert add(books, totals(*BOOKED, OTHER)).role == "history"
    add(books, invoice)
    assert postings(books) == [("7", "4653", "10.00"), ("7", "4930", "50.00")]
    assert bookings(books) == [("Toner", ""), ("Kaffee", ""), ("", "4530")]
    books.imports.undo(2)
    assert sorted(line.account for line in taught(books)) == ["4530", "4653", "4930"]


def test_overlapping_journals_add_nothing_twice(books):
    add(books, totals(*BOOKED, name="march.csv"), role="journal")
    report = add(books, totals(*reversed(BOOKED), OTHER), role="journal")
    assert (report.added, report.known, len(postings(books)), len(taught(books))) == (1, 1, 3, 3)
    assert add(books, totals(BOOKED[1]), role="journal").first.name == "march.csv"


def test_a_later_journal_replaces_the_earlier_version(books):
    add(books, totals(*BOOKED), role="journal")
    assert add(books, totals("7;2025-03-14;Büro Beispiel;4980;60.00"), role="journal").replaced == 1
    assert postings(books) == [("7", "4980", "60.00")]
    assert [line.account for line in taught(books)] == ["4980"]


def test_a_reversal_under_the_same_number_replaces_nothing(books):
    add(books, totals(OTHER), role="journal")
    assert add(books, totals(OTHER.replace("70.00", "-70.00")), role="journal").added == 1
    assert len(postings(books)) == 2


def test_entries_without_a_number_are_one_only_in_a_proved_overlap_or_by_a_verdict(books):
    fares = [f";2025-03-{day};Taxi Fiktiv;4670;{day}.00" for day in (20, 21, 22, 23)]
    add(books, totals(*fares[:2]), role="journal")
    assert add(books, totals(*fares[:3]), role="journal").known == 2
    assert add(books, totals(fares[2].replace("4670", "4660"), fares[3]), role="journal").added == 2
    (doubt,) = books.matches.overlaps()
    assert [row.amount for row in doubt.rows] == [22]
    books.matches.settle_overlap(doubt.file.id, doubt.other_file.id, same=True)
    assert books.matches.overlaps() == []
    assert sorted((line.amount, line.account) for line in taught(books)) == [
        (20, "4670"),
        (21, "4670"),
        (22, "4660"),
        (23, "4670"),
    ]


@pytest.mark.parametrize("order", [(3, 2), (2, 3), (1, 3), (3, 1), (1, 2)])
def test_after_any_undo_the_latest_remaining_version_counts(books, order):
    for version in (1, 2, 3):
        add(books, totals(OTHER.replace("4530", f"453{version}")), role="journal")
    remaining = {1, 2, 3}
    for undone in order:
        books.imports.undo(undone)
        remaining.remove(undone)
        assert postings(books) == [("8", f"453{max(remaining)}", "70.00")]
        assert [line.account for line in taught(books)] == [f"453{max(remaining)}"]


def test_an_entry_that_a_later_journal_holds_too_outlives_its_first(books):
    add(books, totals(*BOOKED), role="journal")
    add(books, totals(*BOOKED, OTHER), role="journal")
    books.imports.undo(1)
    assert len(postings(books)) == 3
    books.imports.undo(2)
    assert (postings(books), taught(books)) == ([], [])


def batch(*rows, chart="03"):
    ledger = LedgerSettings(1001, 1, datetime.date(2025, 1, 1), chart=chart)
    bookings = [
        LedgerRow(datetime.date(2025, month, 5), "7", "70001", account, Decimal(amount), "9", "Toner")
        for month, account, amount in rows
    ]
    return write_bookings(bookings, ledger, "Test", datetime.datetime(2026, 1, 1))[0]


MARCH = [(3, "4930", "119.00")]
APRIL = [(4, "4930", "-119.00"), (4, "4980", "119.00")]


@pytest.mark.parametrize("order", list(permutations([MARCH, APRIL, MARCH + APRIL])))
def test_a_years_batch_and_its_months_count_a_correction_once(books, order):
    for rows in order:
        add(books, batch(*rows))
    assert [(line.account, line.amount) for line in taught(books)] == [("4980", 100)]
    assert len([posting for posting in postings(books) if posting[1] != "70001"]) == 3


def test_the_ledgers_settings_are_kept_with_a_chart_once_known(books):
    add(books, batch(*MARCH), batch(*APRIL, chart=""))
    with reading(books) as connection:
        ledger = get_setting(connection, LEDGER_SETTING, LedgerSettings)
    assert (ledger.adviser, ledger.chart) == (1001, "03")
