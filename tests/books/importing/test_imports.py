import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples.einvoices import cii, pdf, ubl
from samples.ledger import (
    add,
    bookings,
    history,
    open_invoices,
    table,
    taught,
)

from kontier import Books
from kontier.domain.files import Source
from kontier.domain.problems import StoreError
from kontier.formats.reading import read

TONER = "1;2025-01-10;Büro Beispiel;Toner;50.00;4930"
PHONE = "2;2025-02-10;Telefon Muster;Mobilfunk;20.00;4920"
FUEL = "3;2025-03-10;Tank Fiktiv;Diesel;70.00;4530"


def test_a_history_teaches_in_time_order_with_exact_values(books):
    report = add(books, history(FUEL, "1;2025-01-10;Büro Beispiel;Regal;0.10;0480"))
    assert (report.outcome, report.role, report.added, report.total) == (
        "imported",
        "history",
        2,
        Decimal("70.10"),
    )
    first, second = taught(books)
    assert (first.account, str(first.amount), first.date) == ("0480", "0.10", datetime.date(2025, 1, 10))
    assert (second.supplier, second.invoice, second.origin) == ("Tank Fiktiv", "3", "history")
    assert [account.number for account in books.accounts.list()] == ["0480", "4530"]


def test_without_dates_row_order_is_time_order_even_where_invoices_interleave(books):
    add(books, history(FUEL))
    add(books, table("invoice_id;description;account", "A;eins;1", "B;zwei;1", "A;drei;1"))
    assert [line.description for line in taught(books)] == ["Diesel", "eins", "zwei", "drei"]


def test_the_same_file_again_points_to_the_first(books):
    add(books, history(TONER, name="first.csv"))
    report = books.imports.add(history(TONER, name="first.csv"))
    assert (report.id, report.files[0].outcome, report.files[0].first.name) == (0, "duplicate", "first.csv")
    assert books.imports.list().total == 1


def test_a_copy_in_another_import_keeps_its_file_when_the_first_is_undone(books):
    add(books, history(TONER, name="first.csv"))
    assert add(books, history(TONER, name="again.csv")).first.name == "first.csv"
    assert books.imports.undo(1).lines == 0
    assert [(past.id, past.first_file, past.added) for past in books.imports.list().items] == [
        (2, "again.csv", 1)
    ]
    assert books.imports.undo(2).lines == 1


def test_the_same_rows_saved_another_way_are_a_duplicate(books):
    add(books, history(TONER, PHONE, name="first.csv"))
    report = add(books, history("2;10.02.2025;TELEFON MUSTER;Mobilfunk;20,0;4920"))
    assert (report.outcome, report.first.name) == ("duplicate", "first.csv")


def test_an_overlapping_export_adds_only_what_is_new(books):
    add(books, history(TONER, PHONE))
    report = add(books, history(PHONE, FUEL))
    assert (report.added, report.known) == (1, 1)
    assert [text for text, _ in bookings(books)] == ["Toner", "Mobilfunk", "Diesel"]


def test_identical_rows_of_one_file_are_separate_lines(books):
    assert add(books, history(TONER, TONER)).added == 2
    assert add(books, history(TONER, TONER, TONER)).added == 1
    assert len(taught(books)) == 3


def test_an_export_cut_within_an_invoice_continues_that_invoice(books):
    add(books, history(TONER))
    report = add(books, history("1;2025-01-10;Büro Beispiel;Papier;50.00;4930"))
    assert "was stored with other lines" in report.warnings[0].cause
    first, second = taught(books)
    assert (second.invoice_id, second.position) == (first.invoice_id, 2)


def test_a_later_export_rebooks_a_line_instead_of_doubling_it(books):
    add(books, history(TONER, PHONE))
    report = add(books, history(TONER.replace("4930", "4980"), PHONE))
    assert (report.added, report.known, report.replaced) == (0, 1, 1)
    assert bookings(books) == [("Toner", "4980"), ("Mobilfunk", "4920")]


@pytest.mark.parametrize("text", ["TONER", "Toner.", "Ton", ""])
def test_a_text_that_another_export_cuts_or_respells_is_the_same_line(books, text):
    add(books, history(TONER))
    assert add(books, history(TONER.replace("Toner", text), PHONE)).added == 1


def test_a_row_without_account_stays_open_until_a_later_export_books_it(books):
    add(books, history(TONER.removesuffix("4930"), PHONE))
    assert bookings(books)[0] == ("Toner", "")
    add(books, history(TONER, PHONE))
    assert bookings(books) == [("Toner", "4930"), ("Mobilfunk", "4920")]


def test_an_old_export_does_not_bring_a_renumbered_account_back(books):
    add(books, history(TONER))
    books.accounts.renumber("4930", "6815")
    add(books, history(TONER, PHONE))
    assert bookings(books) == [("Toner", "6815"), ("Mobilfunk", "4920")]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 1), st.integers(1, 2)), min_size=1, max_size=8),
    st.data(),
)
def test_growing_exports_end_as_the_last_one_alone_would(tmp_path_factory, choices, data):
    rows = [
        f"{number or ''};2025-01-1{number};Firma;Ware {text};5.00;{account}"
        for number, text, account in choices
    ]
    with Books(tmp_path_factory.mktemp("growing") / "books") as books:
        add(books, history(*rows[: data.draw(st.integers(1, len(rows)))]))
        add(books, history(*data.draw(st.permutations(rows))))
        for doubt in books.matches.overlaps():
            books.matches.settle_overlap(doubt.file.id, doubt.other_file.id, same=True)
        assert sorted(bookings(books)) == sorted(
            (f"Ware {text}", str(account)) for _, text, account in choices
        )


def test_a_resend_in_another_syntax_or_as_a_table_is_a_duplicate(books):
    lines = [("Toner", "50.00")]
    first = add(books, Source("a.xml", ubl(lines, supplier="Büro Beispiel")))
    resent = add(books, Source("b.xml", cii(lines, supplier="Büro Beispiel")))
    listed = add(books, open_invoices("RE-1;2025-03-14;Büro Beispiel;Bürobedarf;59.50"))
    assert resent.first.id == listed.first.id == first.file_id
    assert bookings(books) == [("Toner", "")]


def test_a_number_used_twice_for_different_totals_loads_with_a_warning(books):
    report = add(
        books, Source("a.xml", ubl([("Toner", "50.00")])), Source("b.xml", ubl([("Toner", "55.00")]))
    )
    assert report.outcome == "imported"
    assert "is held until" in report.warnings[0].cause


def test_a_contract_number_may_return_every_month_in_a_table(books):
    add(books, open_invoices("V-7;2025-01-01;Haus Muster;Miete;900.00"))
    assert add(books, open_invoices("V-7;2025-02-01;Haus Muster;Miete;900.00")).added == 1


def test_an_invoice_comes_back_whole_with_its_original(books):
    source = Source("a.xml", ubl([("Toner", "50.00"), ("Buch", "10.00", "7")]))
    add(books, source)
    stored = books.lines.invoice(books.lines.get(1).line.invoice_id)
    assert stored.invoice == read(source).invoices[0]
    assert (stored.has_original, books.lines.original(stored.file_id)) == (True, source)


def test_batches_of_one_import_share_its_number_and_see_each_other(books, monkeypatch):
    monkeypatch.setattr("kontier.books.importing.imports._FILES_PER_BATCH", 2)
    files = [Source(f"{n}.xml", ubl(number=f"RE-{n % 4}")) for n in range(6)]
    report = books.imports.add(files)
    assert [file.outcome for file in report.files] == ["imported"] * 4 + ["duplicate"] * 2
    assert [(past.id, past.files) for past in books.imports.list().items] == [(report.id, 6)]


def test_a_bad_file_goes_in_not_at_all_and_stops_no_other(books):
    report = books.imports.add([history(TONER, "2;2025-02-10;Telefon;Mobilfunk;viel;4920"), history(FUEL)])
    assert [file.outcome for file in report.files] == ["unreadable", "imported"]
    assert "row 3" in report.files[0].problem.place
    assert bookings(books) == [("Diesel", "4530")]


@pytest.mark.parametrize(
    "file, dry_run",
    [(Source("empty.csv", b""), False), (Source("scan.pdf", pdf()), False), (history(TONER), True)],
)
def test_a_failed_or_dry_first_import_leaves_no_books(books, tmp_path, file, dry_run):
    books.imports.add(file, dry_run=dry_run)
    assert not list(tmp_path.glob("books*"))
    with pytest.raises(StoreError, match="There are no books here"):
        books.imports.list()


def test_a_dry_run_reports_what_the_import_then_does(books):
    add(books, history(TONER))
    files = [history(TONER, PHONE), history(PHONE, FUEL), history(FUEL)]
    trial = books.imports.add(files, dry_run=True)
    assert len(bookings(books)) == 1
    real = books.imports.add(files)
    assert [(f.outcome, f.added, f.known) for f in trial.files] == [
        (f.outcome, f.added, f.known) for f in real.files
    ]


def test_choices_are_remembered_for_the_layout_until_that_import_is_undone(books):
    def odd(row):
        return table("Wer;Wohin;Datum;Betrag", row)

    choices = {
        "columns": {"supplier": "Wer", "account": "Wohin"},
        "date_order": "mdy",
        "decimal_mark": "comma",
    }
    add(books, odd("Firma;4930;01/02/2025;1,234"), **choices)
    add(books, odd("Firma;4920;03/04/2025;2,345"))
    assert (taught(books)[1].date, taught(books)[1].amount) == (datetime.date(2025, 3, 4), Decimal("2.345"))
    books.imports.undo(1)
    assert books.imports.add(odd("Firma;4920;05/06/2025;2,345")).unreadable


def test_a_chart_updates_accounts_except_where_it_is_silent(books):
    add(books, history(TONER, PHONE))
    books.accounts.describe("4930", "Papier und Toner")
    books.accounts.close("4920")
    report = add(books, table("account;account_name", "4930;Bürobedarf", "4920;Telefon", "4530;Kfz"))
    assert (report.role, report.added, report.replaced) == ("accounts", 1, 2)
    assert books.accounts.get("4930").description == "Papier und Toner"
    assert books.accounts.get("4920").closed
    add(books, table("account;account_name;closed;successor", "4920;Telefon;no;", "4530;Kfz;yes;6530"))
    assert not books.accounts.get("4920").closed
    assert books.accounts.get(books.accounts.get("4530").successor).number == "6530"


def test_a_plain_pdf_is_unreadable_unless_it_is_to_be_kept(books):
    scan = Source("scan.pdf", pdf())
    assert books.imports.add(scan).files[0].outcome == "unreadable"
    assert add(books, scan, keep_scans=True).outcome == "waiting"
    assert add(books, scan).outcome == "duplicate"
    assert [file.name for file in books.lines.waiting().items] == ["scan.pdf"]


def test_unsaved_invoices_become_lines_in_row_order_under_stored_names(books):
    add(books, history(TONER))
    first = open_invoices(
        "A;2025-05-01;BUERO BEISPIEL;a;1", "B;2025-05-01;Neu;b;1", "A;2025-05-01;BUERO BEISPIEL;c;1"
    )
    found = books.suggestions.read([first, open_invoices("C;2025-05-01;Neu;d;1")]).lines
    assert [(line.description, line.supplier, line.position, line.invoice_id) for line in found] == [
        ("a", "Büro Beispiel", 1, -1),
        ("b", "Neu", 1, -2),
        ("c", "Büro Beispiel", 2, -1),
        ("d", "Neu", 1, -3),
    ]


def test_unsaved_lines_tell_namesakes_apart_and_know_a_creditor_set_just_now(books):
    add(books, history(TONER))
    headings = "invoice_id;date;supplier;creditor;description;amount"
    asked = table(headings, "A;2025-05-01;;70001;a;1", "B;2025-05-01;Büro Beispiel;70002;b;1")
    assert [line.supplier for line in books.suggestions.read(asked).lines] == ["70001", "Büro Beispiel"]
    books.suppliers.set_creditor("Büro Beispiel", "70001")
    names = [line.supplier for line in books.suggestions.read(asked).lines]
    assert names == ["Büro Beispiel", "Büro Beispiel (70002)"]
