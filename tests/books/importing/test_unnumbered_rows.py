"""Rows without an invoice number: which of them a later export repeats, and which merely recur."""

from decimal import Decimal

import pytest
from samples import datev
from samples.ledger import add, bookings, history, table, taught


def undated(*texts, account="4210"):
    return table("supplier;description;amount;account", *(f"Firma;{text};5.00;{account}" for text in texts))


def dated(*rows):
    """Each row is "day supplier" with an optional account."""
    cells = ([*row.split(), "4930"][:3] for row in rows)
    return history(*(f";2025-{day};{supplier};Ware;5.00;{account}" for day, supplier, account in cells))


@pytest.mark.parametrize(
    "exports, added",
    [
        (["rent toner", "rent paper"], 2),
        (["rent toner", "rent"], 1),
        (["rent toner phone", "rent paper phone"], 3),
        (["rent phone toner", "rent phone paper"], 3),
        (["rent toner", "paper rent"], 2),
        (["rent", "paper", "rent toner"], 2),
        (["rent toner", "toner paper rent"], 2),
        (["rent toner", "rent toner rent paper"], 2),
        (["a b c d e", "b c d"], 0),
        (["a b c d e", "e c a d b"], 0),
        (["c d e", "a b c d e"], 2),
        (["c d e f", "a b c d e"], 2),
        (["a b c", "x y", "a b c d"], 1),
    ],
)
def test_without_dates_only_a_repeated_stretch_is_known(books, exports, added):
    for export in exports:
        before = len(taught(books)) if export is not exports[0] else 0
        add(books, undated(*export.split()))
    assert len(taught(books)) - before == added


def test_an_overlap_is_found_although_rows_were_corrected_in_between(books):
    rows = [f"Ware {n}" for n in range(100)]
    add(books, undated(*rows[:40]), undated(*rows[40:80]))
    report = add(books, undated(*rows[41:50], *rows[51:60], "Nachtrag", *rows[60:], "Ware 45"))
    assert (report.known, report.added) == (38, 22)


def test_standing_orders_in_the_same_order_every_month_are_no_overlap(books):
    standing = [f"Dauerauftrag {n}" for n in range(10)]
    for month in range(3):
        assert add(books, undated(*standing, *(f"Ware {month}.{n}" for n in range(10)))).added == 20


@pytest.mark.parametrize(
    "later, added",
    [
        (["01-31 Taxi", "02-01 Post"], 2),
        (["01-15 Post", "02-01 Post", "02-02 Taxi"], 3),
        (["01-31 Post", "02-01 Taxi"], 1),
        (["01-31 Taxi", "01-31 Post", "02-01 Post"], 1),
        (["01-15 Post", "01-31 Post", "02-01 Post"], 1),
        (["01-31 Taxi"], 0),
    ],
    ids=["second fare", "booked late", "cut by row", "cut by day", "one supplier", "nothing new"],
)
def test_an_equal_row_of_the_same_day_is_known_only_if_the_exports_overlap(books, later, added):
    add(books, dated("01-15 Post", "01-20 Taxi", "01-31 Taxi", "01-31 Post"))
    assert add(books, dated(*later)).added == added


def test_within_an_overlap_another_account_rebooks_a_row_without_a_number(books):
    add(books, dated("01-15 Post", "01-20 Taxi", "01-31 Post"))
    report = add(books, dated("01-15 Post", "01-20 Taxi 4660", "01-31 Post", "02-01 Taxi"))
    assert (report.added, report.known, report.replaced) == (1, 2, 1)
    assert [account for _, account in bookings(books)] == ["4930", "4660", "4930", "4930"]
    books.imports.undo(2)
    assert [account for _, account in bookings(books)] == ["4930"] * 3


def test_exports_of_different_accounts_keep_both_halves_of_a_split(books):
    add(books, dated("01-20 Taxi 4660"))
    assert add(books, dated("01-20 Taxi 4670")).added == 1


def test_a_contract_number_names_one_invoice_a_month_however_the_exports_are_cut(books):
    rows = [f"V-7;2025-0{month}-01;Haus Muster;Miete;900.00;4210" for month in range(1, 6)]
    for export in (rows[:1], rows[1:2], rows[:4], rows[2:]):
        add(books, history(*export))
    assert [line.date.month for line in taught(books)] == [1, 2, 3, 4, 5]


def test_two_bank_accounts_may_have_the_same_statement_number_on_one_day(books):
    for bank, amount in ((1200, "11,90"), (1210, "23,80")):
        add(books, datev.bookings(datev.row(amount, "H", bank, 4970, number="3", text="Gebühr")))
    assert sum(line.amount for line in taught(books)) == Decimal("35.70")
