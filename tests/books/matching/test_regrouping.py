"""Documents follow from their records, in any order of arrival and through any undo."""

from decimal import Decimal
from itertools import permutations

import pytest
from samples.einvoices import cii, ubl
from samples.ledger import add, bookings, history, open_invoices, table

from kontier import Books
from kontier.domain.coding import Part
from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.files import Source
from kontier.domain.problems import ConflictError

FIRM = "Musterbüro Bedarf GmbH"
LINES = [("Tisch Eiche", "700.00"), ("Stuhl", "200.00")]
DESK = [f"RE-1;2025-03-14;{FIRM};{row};0420" for row in ("Tisch;700.00", "Stuhl;300.00", "Rabatt;-100.00")]
CSV = ExportOptions(ExportFormat.CSV)


def invoice(lines=LINES, name="invoice.xml", **fields):
    return Source(name, ubl(lines, **fields))


def announced(amount="1071.00", date="2025-03-14"):
    return open_invoices(f"RE-1;{date};{FIRM};Rechnung;{amount}")


def stored_lines(books):
    lines = (stored.line for stored in books.lines.find(limit=None).items)
    return [
        (line.id, line.invoice_id, line.description, line.amount, line.account, line.origin) for line in lines
    ]


def export(books):
    for document in books.entries.list("held").items:
        if "invalid_vat_id" in [flag.code for flag in document.entry.flags]:
            books.entries.settle(document.stored.id, "invalid_vat_id")
    return books.exports.write(options=CSV).batch


def test_undoing_an_invoice_restores_the_history_that_books_it(books):
    add(books, history(*DESK))
    before = stored_lines(books)
    add(books, invoice())
    assert (bookings(books), books.entries.get(1).state) == (
        [("Tisch Eiche", ""), ("Stuhl", "")],
        "in ledger",
    )
    books.imports.undo(2)
    assert stored_lines(books) == before


def test_a_known_invoice_leaves_the_rest_of_a_history_as_it_is(books):
    add(books, invoice([("Toner", "100.00")], number="T-1"))
    add(books, history(f"T-1;2025-03-14;{FIRM};Toner;100.00;4930", *DESK))
    assert bookings(books) == [("Toner", "4930"), ("Tisch", "0420"), ("Stuhl", "0420"), ("Rabatt", "0420")]


def test_an_undo_keeps_what_a_duplicate_file_holds_too(books):
    add(books, history("T-1;2025-01-01;Post;Porto;1.00;4910", *DESK))
    assert add(books, history(*DESK)).outcome == "duplicate"
    assert books.imports.undo(1).lines == 1
    assert [line[0] for line in stored_lines(books)] == [2, 3, 4]


def test_every_order_of_files_gives_the_same_document(tmp_path):
    files = [invoice(), Source("again.xml", cii(LINES)), announced(date="2025-03-16"), history(*DESK)]
    results = set()
    for number, order in enumerate(permutations(files)):
        with Books(tmp_path / f"{number}.kontier") as books:
            for file in order:
                add(books, file)
            (document,) = books.entries.list().items
            records = books.matches.records(document.stored.id)
            results.add(
                (document.state, document.stored.invoice.date.day, tuple(bookings(books)), len(records))
            )
    assert results == {("in ledger", 14, (("Tisch Eiche", ""), ("Stuhl", "")), 4)}


def test_an_e_invoice_takes_over_from_its_row_with_its_decision_and_cost_centre(books):
    add(
        books,
        table(
            "invoice_id;date;supplier;description;amount;cost_centre",
            f"RE-1;2025-03-14;{FIRM};Rechnung;1071.00;200",
        ),
    )
    books.accounts.add("0420", "Einrichtung")
    books.review.decide(1, "0420")
    before = stored_lines(books)
    report = add(books, invoice())
    assert (report.outcome, report.added, report.replaced) == ("imported", 0, 2)
    assert bookings(books) == [("Tisch Eiche", "0420"), ("Stuhl", "0420")]
    assert {stored.line.cost_centre for stored in books.lines.find().items} == {"200"}
    books.imports.undo(2)
    assert stored_lines(books) == before


def test_decisions_that_do_not_carry_over_are_asked_again_and_return_with_an_undo(books):
    add(books, open_invoices(f"RE-1;2025-03-14;{FIRM};Möbel;900.00"))
    books.accounts.add("0420", "Einrichtung")
    books.review.split(1, [Part("0420", Decimal(850)), Part("0420", cost_centre="7")])
    coding = books.lines.get(1).coding
    assert [warning.code for warning in add(books, invoice()).warnings] == ["imports.decide_again"]
    assert bookings(books) == [("Tisch Eiche", ""), ("Stuhl", "")]
    books.imports.undo(2)
    assert books.lines.get(1).coding == coding


def test_an_undo_that_would_lose_decisions_asks_first(books):
    add(books, announced())
    add(books, invoice())
    for number, line in zip(("0420", "0480"), books.suggestions.open_lines(), strict=True):
        books.accounts.add(number, "Einrichtung")
        books.review.decide(line.id, number)
    with pytest.raises(ConflictError, match="decided 2 of its lines"):
        books.imports.undo(2)
    books.imports.undo(2, discard_decisions=True)
    assert bookings(books) == [("Rechnung", "")]


def test_an_exported_document_stays_as_it_went_out_until_its_batch_is_withdrawn(books):
    add(books, announced("900.00"))
    books.accounts.add("0420", "Einrichtung")
    books.review.decide(1, "0420")
    batch = export(books)
    add(books, invoice())
    assert (bookings(books), export(books)) == ([("Rechnung", "0420")], None)
    with pytest.raises(ConflictError, match="exported"):
        books.imports.undo(1)
    books.exports.withdraw(batch.id)
    assert bookings(books) == [("Tisch Eiche", "0420"), ("Stuhl", "0420")]


def test_an_exported_invoice_outlives_its_first_file_if_a_resend_has_it(books):
    add(books, invoice())
    books.accounts.add("0420", "Einrichtung")
    for line_id in (1, 2):
        books.review.decide(line_id, "0420")
    export(books)
    add(books, Source("again.xml", cii(LINES)))
    books.imports.undo(1)
    document = books.entries.get(1)
    assert (document.state, document.stored.file, document.stored.has_original) == (
        "exported",
        "again.xml",
        True,
    )


def test_a_resend_of_an_excluded_invoice_stays_excluded_and_says_so(books):
    add(books, announced())
    books.entries.exclude(1, "Not ours")
    assert [warning.code for warning in add(books, invoice()).warnings] == ["imports.joined_excluded"]
    assert [document.state for document in books.entries.list().items] == ["excluded"]


def test_rows_under_a_contract_number_keep_their_own_dates(books):
    add(
        books,
        open_invoices(
            *(f"V-7;2025-{day};Haus Muster;Reinigung;90.00" for day in ("03-03", "03-10", "04-07"))
        ),
    )
    documents = books.entries.list().items
    assert [(f"{document.stored.invoice.date:%m-%d}", document.state) for document in documents] == [
        ("03-03", "open"),
        ("03-10", "open"),
        ("04-07", "open"),
    ]


def test_a_table_saved_by_a_spreadsheet_does_not_double_the_original(books):
    numbers = [("00123", "123"), ("20250312000123456", "2,02503E+16"), ("3-25", "Mrz 25")]
    for version in zip(*numbers, strict=True):
        report = add(
            books,
            open_invoices(
                *(f"{number};2025-03-0{day};Firma;Ware;{day}.00" for day, number in enumerate(version, 1))
            ),
        )
    assert (report.outcome, books.entries.list().total) == ("duplicate", 3)


def test_merging_suppliers_merges_what_that_proves(books):
    add(books, open_invoices("RE-1;2025-03-14;Papierladen;Rechnung;1071.00"), invoice())
    books.suppliers.merge(FIRM, ["Papierladen"])
    assert bookings(books) == [("Tisch Eiche", ""), ("Stuhl", "")]


def test_a_record_does_not_gain_what_a_later_file_says_of_its_supplier(books):
    add(books, announced(), history(*DESK))
    before = [matched.record for matched in books.matches.records(1)]
    add(books, invoice())
    books.imports.undo(2)
    assert [matched.record for matched in books.matches.records(1)] == before
    assert not any(record.invoice.supplier.vat_id for record in before)


def test_a_history_still_books_its_invoice_after_an_undone_ones_decisions_have_passed_to_it(books):
    add(
        books,
        history(f"RE-1;2025-03-14;{FIRM};Möbel;700.00;0420", f"RE-1;2025-03-14;{FIRM};Sitz;200.00;0420"),
    )
    add(books, invoice())
    for line_id in (1, 2):
        books.review.decide(line_id, "0420")
    books.imports.undo(2, discard_decisions=True)
    add(books, announced("900.00"))
    assert books.entries.get(1).state == "in ledger"


def test_a_history_that_books_some_rows_of_an_invoice_keeps_it_from_the_export(books):
    add(
        books,
        invoice(),
        history(f"RE-1;2025-03-14;{FIRM};Tisch;700.00;0420", f"RE-1;2025-03-14;{FIRM};Stuhl;200.00;"),
    )
    document = books.entries.get(1)
    assert (document.state, [flag.code for flag in document.entry.flags]) == ("in ledger", ["ledger_differs"])
