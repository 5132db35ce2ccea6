import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.einvoices import pdf, ubl
from samples.ledger import add, history, open_invoices

from kontier.domain.files import Source
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.stored import LineFilter, LineState

TYPED = Invoice(
    "P-1", datetime.date(2025, 4, 1), Party("BÜRO BEISPIEL"), (InvoiceLine("Stifte", Decimal("3.00")),)
)


@pytest.fixture
def lines(books):
    add(
        books,
        history("1;2025-01-10;Büro Beispiel;Toner;50.25;4930", "2;2025-02-10;Tank Fiktiv;Öl 5%;9.00;4530"),
    )
    add(books, open_invoices("3;2025-03-10;Büro Beispiel;Papier;4.00"))
    return books.lines


@pytest.mark.parametrize(
    "wanted, ids",
    [
        (LineFilter(), [1, 2, 3]),
        (LineFilter(LineState.OPEN), [3]),
        (LineFilter(LineState.BOOKED, supplier="Büro Beispiel"), [1]),
        (LineFilter(text="BÜRO pap"), [3]),
        (LineFilter(text="öl"), [2]),
        (LineFilter(text="%"), [2]),
        (LineFilter(text="50,25"), [1]),
        (LineFilter(text="' OR 1=1 --"), []),
        (LineFilter(account="4530"), [2]),
        (LineFilter(since=datetime.date(2025, 2, 10), until=datetime.date(2025, 2, 10)), [2]),
        (LineFilter(import_id=2), [3]),
    ],
)
def test_filters(lines, wanted, ids):
    assert [stored.line.id for stored in lines.find(wanted).items] == ids


def test_pages(lines):
    pages = [lines.find(offset=offset, limit=2, newest_first=True) for offset in (0, 2, 4)]
    assert [([stored.line.id for stored in page.items], page.total) for page in pages] == [
        ([3, 2], 3),
        ([1], 3),
        ([], 3),
    ]
    assert lines.counts()[LineState.OPEN] == 1
    with pytest.raises(InputError, match="Offset and limit"):
        lines.find(offset=-1)


def test_what_no_database_could_hold_is_refused_in_words(lines):
    with pytest.raises(InputError, match="too large"):
        lines.get(10**30)
    with pytest.raises(InputError, match="cannot store"):
        lines.find(LineFilter(text="\ud800"))


def test_a_typed_invoice_keeps_its_scan_and_is_undone_like_an_import(books, lines):
    scan = Source("scan.pdf", pdf())
    stored = lines.enter(TYPED, scan, user="anna")
    assert (stored.invoice.supplier.name, stored.net, stored.source) == (
        "Büro Beispiel",
        Decimal("3.00"),
        "manual",
    )
    assert (lines.original(stored.file_id), lines.waiting().total) == (scan, 0)
    books.imports.undo(books.imports.list().items[0].id)
    with pytest.raises(NotFoundError, match="no original"):
        lines.original(stored.file_id)


def test_a_waiting_scan_stops_waiting_when_it_is_typed_in(books, lines):
    file_id = add(books, Source("scan.pdf", pdf()), keep_scans=True).file_id
    assert lines.enter(TYPED, file_id).file == "scan.pdf"
    assert lines.waiting().total == 0


def test_an_invoice_cannot_be_typed_in_twice(books, lines):
    assert not lines.enter(TYPED).has_original
    with pytest.raises(ConflictError, match=r"already, from Typed in: BÜRO BEISPIEL P-1 \(import 3\)"):
        lines.enter(TYPED)
    assert books.imports.list().total == 3


@pytest.mark.parametrize(
    "invoice, original, cause",
    [
        (replace(TYPED, lines=()), None, "no lines"),
        (replace(TYPED, lines=(InvoiceLine("Stifte", Decimal("NaN")),)), None, "no usable number"),
        (TYPED, Source("a.xml", ubl()), "not a plain PDF or a scan"),
        (TYPED, "missing.pdf", "no such file"),
    ],
)
def test_bad_entries_are_refused(lines, invoice, original, cause):
    with pytest.raises(InputError, match=cause):
        lines.enter(invoice, original)
