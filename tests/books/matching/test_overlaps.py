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


def asked(books):
    return [len(doubt.rows) for doubt in books.matches.overlaps()]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "one, other, doubtful",
    [
        ("rent toner", "rent paper", 0),
        ("rent toner phone", "rent paper phone", 0),
        ("rent toner", "toner paper", 1),
        ("toner rent phone lease", "rent phone lease paper", 3),
        ("a b c d e", "b c d", 3),
        ("a b c d e", "e c a d b", 5),
    ],
)
def test_a_short_run_without_dates_is_kept_twice_and_is_one_question(books, one, other, doubtful, turned):
    for export in (other, one) if turned else (one, other):
        report = add(books, undated(*export.split()))
    assert len(taught(books)) == len(f"{one} {other}".split())
    assert asked(books) == ([doubtful] if doubtful else [])
    assert [warning.code for warning in report.warnings] == ["imports.doubtful_overlap"] * bool(doubtful)


@pytest.mark.parametrize("same, lines", [(True, 5), (False, 8)])
def test_the_answer_settles_all_rows_and_can_be_undone(books, same, lines):
    add(books, undated("toner", "rent", "phone", "lease"), undated("rent", "phone", "lease", "paper"))
    books.matches.settle_overlap(2, 1, same=same)
    assert (len(taught(books)), asked(books)) == (lines, [])
    books.review.undo(books.review.trail().items[0].step)
    assert (len(taught(books)), asked(books)) == (8, [3])


@pytest.mark.parametrize("answer, states", [("same", 4), ("separate", 6)])
def test_open_rows_of_a_doubtful_overlap_are_held_until_one_is_answered(books, answer, states):
    for texts in ("toner rent phone", "rent phone paper"):
        add(books, table("supplier;description;amount", *(f"Firma;{text};5.00" for text in texts.split())))
    held = books.entries.list("held").items
    assert [[flag.code for flag in document.entry.flags] for document in held] == [["possible_overlap"]] * 4
    books.entries.settle(held[-1].stored.id, "possible_overlap", answer)
    assert [document.state for document in books.entries.list().items] == ["open"] * states


def test_a_proved_overlap_can_be_broken(books):
    add(books, dated("01-15 Post", "01-20 Taxi"), dated("01-15 Post", "01-20 Taxi", "02-01 Post"))
    assert len(taught(books)) == 3
    books.matches.settle_overlap(1, 2, same=False)
    assert len(taught(books)) == 5


def test_rows_that_only_a_third_export_joined_part_when_that_is_undone(books):
    add(books, dated("01-10 Bahn", "01-20 Taxi"))
    add(books, dated("01-20 Taxi", "01-30 Post"))
    add(books, dated("01-10 Bahn", "01-20 Taxi", "01-30 Post"))
    assert (len(taught(books)), asked(books)) == (3, [])
    books.imports.undo(3)
    assert (len(taught(books)), asked(books)) == (4, [1])


def test_numbered_rows_in_common_prove_the_overlap_of_one_without_a_number(books):
    rows = ("1;2025-01-10;Post;Porto;3.00;4910", ";2025-01-11;Taxi;Fahrt;9.00;4670")
    add(books, history(*rows))
    assert add(books, history(*rows, "2;2025-01-12;Post;Porto;3.00;4910")).added == 1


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
    "later, added, doubtful",
    [
        (["01-31 Taxi", "02-01 Post"], 2, [1]),
        (["01-15 Post", "02-01 Post", "02-02 Taxi"], 3, [1]),
        (["01-31 Taxi"], 1, [1]),
        (["01-31 Taxi", "01-31 Post", "02-01 Post"], 1, []),
        (["01-15 Post", "01-31 Post", "02-01 Post"], 1, []),
    ],
    ids=["second fare", "booked late", "alone", "cut by day", "one supplier"],
)
def test_an_equal_row_of_the_same_day_is_known_only_if_the_exports_overlap(books, later, added, doubtful):
    add(books, dated("01-15 Post", "01-20 Taxi", "01-31 Taxi", "01-31 Post"))
    assert (add(books, dated(*later)).added, asked(books)) == (added, doubtful)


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
