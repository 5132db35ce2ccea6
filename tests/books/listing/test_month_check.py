"""Whether a month is complete, and which monthly suppliers are missing in it."""

import datetime
from decimal import Decimal

from samples import datev
from samples.awkward import german_client, received
from samples.einvoices import pdf
from samples.ledger import table

from kontier import Source
from kontier.domain.document_list import MissingSupplier


def history(books, **bills):
    """Books each supplier's (date, amount) pairs."""
    rows = [
        f"{name}-{day};{day};{name};Leistung {day};{amount};4210"
        for name, pairs in bills.items()
        for day, amount in pairs
    ]
    books.imports.add(table("invoice_id;date;supplier;description;amount;account", *rows), "history")


def monthly(months, day=3, amount=500):
    return [(f"2025-{month:02}-{day:02}", amount) for month in months]


def missing(books, month="2025-07", today=None):
    return [one.supplier for one in books.entries.check_month(month, today=today).missing_suppliers]


def test_only_a_supplier_with_a_steady_run_is_missed(books):
    history(
        books,
        Rent=monthly((4, 5, 6)),
        Power=[(f"2025-0{month}-{10 + month}", 90 * month) for month in range(1, 7)],
        Present=monthly(range(1, 8)),
        New=monthly((5, 6)),
        Quarterly=monthly((1, 4)),
        Ended=monthly(range(1, 6)),
        Chance=[("2025-04-02", 500), ("2025-05-21", 500), ("2025-06-11", 500)],
        Uneven=[("2025-04-02", 20), ("2025-05-02", 500), ("2025-06-02", 90)],
        Early=[*monthly(range(1, 7), day=1), ("2025-06-30", 500)],
        Late=[*monthly(range(1, 7), day=28), ("2025-08-01", 500), ("2025-08-28", 500)],
    )
    assert books.entries.check_month("2025-07").missing_suppliers == (
        MissingSupplier("Power", 6, datetime.date(2025, 6, 16), Decimal(540), ""),
        MissingSupplier("Rent", 3, datetime.date(2025, 6, 3), Decimal(500), ""),
    )


def test_a_supplier_is_not_missed_before_its_day(books):
    history(books, Rent=monthly((4, 5, 6)), Phone=monthly((4, 5, 6), day=25))
    assert missing(books, today=datetime.date(2025, 6, 30)) == []
    assert missing(books, today=datetime.date(2025, 7, 15)) == ["Rent"]


def test_history_journal_and_received_invoices_count_together(books):
    books.imports.add(datev.creditors((70002, "Rent")))
    history(books, Rent=monthly([4]))
    books.imports.add(datev.bookings(datev.row("595,00", "S", "4210", "70002", "9", "0305", "M-5", "Miete")))
    heading = "invoice_id;date;supplier;description;amount"
    books.imports.add(table(heading, "M-6;2025-06-03;Rent;Miete Juni;500"))
    assert missing(books) == ["Rent"]
    books.imports.add(table(heading, "M-7;2025-07-03;Rent;Miete Juli;500"))
    assert missing(books) == []


def test_a_month_is_complete_once_nothing_waits(books):
    german_client(books)
    line = received(books)
    books.imports.add([Source("scan.pdf", pdf()), Source("cut.xml", b"<Invoice><ID>")], keep_scans=True)
    check = books.entries.check_month("2025-03")
    assert (check.complete, check.states["open"], check.waiting_files, check.unreadable_files) == (
        False,
        1,
        1,
        1,
    )

    books.imports.undo(books.imports.list().items[0].id)
    books.review.decide(line.id, "4930")
    assert not books.entries.check_month("2025-03").complete
    books.exports.write()
    assert books.entries.check_month("2025-03").complete
    assert not books.entries.check_month("2025-03", today=datetime.date(2025, 3, 31)).complete

    books.imports.add(table("supplier;description;amount", "Kiosk;Zeitung;3.00"))
    check = books.entries.check_month("2025-03")
    assert (check.complete, check.undated) == (False, 1)


def test_a_year_of_chance_purchases_is_no_monthly_bill(books):
    def year(amount):
        return [(f"2024-{month:02}-{1 + month * 11 % 27:02}", amount(month)) for month in range(1, 13)]

    history(books, Cleaning=year(lambda _: 300), Tyres=year(lambda month: 40 + month % 3 * 200))
    assert missing(books, "2025-01") == ["Cleaning"]
