import itertools
from decimal import Decimal

import pytest
from samples.ledger import add, history, open_invoices, table, taught, totals

from kontier import Books
from kontier.domain.exports import ExportFormat, ExportOptions

INVOICE = "RE 2025.17;2025-03-04;Gasthof Fiktiv;Menü;80.00", "RE 2025.17;2025-03-04;Gasthof Fiktiv;Raum;45.00"
ENTRY = "RE 2025.17;2025-03-04;Gasthof Fiktiv;4650;80.00", "RE 2025.17;2025-03-04;Gasthof Fiktiv;4210;45.00"


def journal(books, *rows, name="journal.csv"):
    return add(books, totals(*rows, name=name), role="journal")


def learned(books):
    return sorted((line.account, str(line.amount), line.origin) for line in taught(books))


def unlinked(books):
    sides = books.reconciliation.invoices_without_entry(), books.reconciliation.entries_without_invoice()
    return tuple([document.number for document in page.items] for page in sides)


def test_an_entry_teaches_until_its_invoice_comes_and_again_once_that_is_undone(books):
    journal(books, *ENTRY)
    alone = [("4210", "45.00", "journal"), ("4650", "80.00", "journal")]
    assert learned(books) == alone
    assert unlinked(books) == ([], ["RE 2025.17"])
    add(books, open_invoices(*INVOICE))
    assert (learned(books), unlinked(books)) == ([], ([], []))
    books.reconciliation.run()
    assert learned(books) == [("4210", "45.00", "certain"), ("4650", "80.00", "certain")]
    books.imports.undo(2)
    assert learned(books) == alone


def test_no_posting_counts_twice_in_any_order_of_files(tmp_path):
    files = [
        (open_invoices(*INVOICE), "invoices"),
        (history("H1;2025-02-01;Telefon Muster AG;Mobilfunk;30.00;4920"), "history"),
        (
            totals(
                *ENTRY, "H1;2025-02-01;Telefon Muster AG;4920;30.00", "J9;2025-02-09;Post Beispiel;4910;8.50"
            ),
            "journal",
        ),
    ]
    for number, order in enumerate(itertools.permutations(files)):
        with Books(tmp_path / f"{number}.kontier") as books:
            for source, role in order:
                add(books, source, role=role)
            books.reconciliation.run()
            assert learned(books) == [
                ("4210", "45.00", "certain"),
                ("4650", "80.00", "certain"),
                ("4910", "8.50", "journal"),
                ("4920", "30.00", "history"),
            ]


@pytest.mark.parametrize(
    ("number", "date", "supplier"),
    [
        ("RE202517", "2025-03-04", "Gasthof Fiktiv"),
        ("re-2025-17", "2025-03-10", "Gasthof Fiktiv"),
        ("RE202517", "2025-03-01", "Diverse G"),
        ("202517", "2025-03-10", "Gasthof Fiktiv"),
        ("", "2025-03-04", "Gasthof Fiktiv"),
        ("Beleg 903", "2025-03-04", "Gasthof Fiktiv"),
        ("RE 2025.17", "", "Gasthof Fiktiv"),
    ],
)
def test_an_entry_finds_its_invoice_as_ledgers_write_it(books, number, date, supplier):
    add(books, open_invoices(*INVOICE))
    journal(books, f"{number};{date};{supplier};4650;80.00", f"{number};{date};{supplier};4210;45.00")
    assert unlinked(books) == ([], [])
    assert [finding.account for finding in books.reconciliation.run().findings] == ["4650", "4210"]


@pytest.mark.parametrize(
    "entry",
    [
        "7;2026-03-04;Miete Muster;4210;500.00",
        "8;2025-04-04;Miete Muster;4210;500.00",
        ";2025-04-04;Miete Muster;4210;500.00",
        "7;2025-03-20;Leasing Beispiel;4570;500.00",
        "7;2025-03-04;Leasing Beispiel;4570;320.00",
    ],
)
def test_next_years_number_next_months_rent_and_another_firms_number_are_not_linked(books, entry):
    add(books, open_invoices("7;2025-03-04;Miete Muster;Miete;500.00"))
    journal(books, entry)
    assert unlinked(books) == (["7"], [entry.split(";")[0]])
    (outcome,) = books.reconciliation.run().outcomes
    assert (outcome.cause, outcome.findings[0].status) == ("no entry", "unmatched")


def test_a_twin_invoice_with_another_number_is_not_taken_for_booked(books):
    add(
        books,
        open_invoices("1;2025-01-04;Miete Muster;Miete;500.00", "2;2025-03-04;Miete Muster;Miete;500.00"),
    )
    journal(books, "1;2025-01-04;Miete Muster;4210;500.00", "3;2025-03-04;Miete Muster;4210;500.00")
    assert unlinked(books) == (["2"], ["3"])


def test_the_same_number_in_two_years_links_within_each(books):
    add(
        books,
        open_invoices("1;2024-12-20;Miete Muster;Lager;500.00", "1;2025-01-04;Miete Muster;Garage;500.00"),
    )
    journal(books, "1;2025-01-04;Miete Muster;4550;500.00", "1;2024-12-20;Miete Muster;4210;500.00")
    assert [finding.account for finding in books.reconciliation.run().findings] == ["4210", "4550"]


def test_a_reversal_in_a_later_file_cancels_what_the_entry_taught(books):
    journal(books, "5;2025-03-04;Post Beispiel;4930;8.50")
    journal(books, "5;2025-04-02;Post Beispiel;4930;-8.50", name="april.csv")
    assert learned(books) == []
    journal(books, "5;2025-05-02;Post Beispiel;4910;8.50", name="may.csv")
    assert learned(books) == [("4910", "8.50", "journal")]


def test_a_transfer_in_a_later_file_opens_the_line_again(books):
    add(books, open_invoices("5;2025-03-04;Post Beispiel;Porto;8.50"))
    journal(books, "5;2025-03-04;Post Beispiel;4930;8.50")
    books.reconciliation.run()
    journal(
        books,
        "5;2025-04-02;Post Beispiel;4930;-8.50",
        "5;2025-04-02;Post Beispiel;4910;8.50",
        name="april.csv",
    )
    assert (learned(books), books.reconciliation.overview().waiting) == ([], 1)
    books.reconciliation.run()
    assert learned(books) == [("4910", "8.50", "certain")]


def test_history_lines_without_numbers_explain_an_entry_together(books):
    journal(books, "5;2025-03-04;Post Beispiel;4910;12.00")
    rows = "2025-03-04;Post Beispiel;Brief;3.50;4910", "2025-03-04;Post Beispiel;Paket;8.50;4910"
    add(books, table("date;supplier;description;amount;account", *rows), role="history")
    assert learned(books) == [("4910", "3.50", "history"), ("4910", "8.50", "history")]


def test_an_unrelated_import_leaves_the_teaching_lines_alone(books):
    journal(books, *ENTRY)
    before = taught(books)
    add(books, open_invoices("9;2025-06-01;Post Beispiel;Porto;8.50"))
    assert taught(books) == before


def decided(books):
    add(books, table("account;account_name", "4650;Bewirtung", "4210;Miete", "4930;Büro"), role="accounts")
    add(books, open_invoices(*INVOICE))
    for line_id, account in [(1, "4650"), (2, "4650")]:
        books.review.decide(line_id, account)
    return taught(books)


def test_a_final_journal_that_agrees_changes_nothing(books):
    ours = decided(books)
    journal(books, "RE202517;2025-03-04;Gasthof Fiktiv;4650;125.00")
    books.reconciliation.run()
    assert taught(books) == ours


@pytest.mark.parametrize("exported", [False, True])
def test_a_final_journal_replaces_what_differs_until_it_is_undone(books, exported):
    ours = decided(books)
    if exported:
        assert books.exports.write(None, ExportOptions(format=ExportFormat.CSV)).batch
    journal(books, *ENTRY)
    assert learned(books) == [("4210", "45.00", "journal"), ("4650", "80.00", "decision")]
    assert books.reconciliation.run().outcomes[0].status == "certain"
    books.imports.undo(3)
    assert learned(books) == sorted((line.account, str(line.amount), line.origin) for line in ours)


def test_a_final_journal_with_other_amounts_still_corrects_the_accounts(books):
    decided(books)
    journal(books, "RE202517;2025-03-04;Gasthof Fiktiv;4930;117.77")
    assert {line.account for line in taught(books)} == {"4930"}
    assert books.reconciliation.run().outcomes[0].difference == Decimal("-7.23")


def test_our_version_stops_teaching_where_the_journal_names_other_accounts(books):
    decided(books)
    journal(
        books,
        "RE202517;2025-03-04;Gasthof Fiktiv;4930;17.77",
        "RE202517;2025-03-04;Gasthof Fiktiv;4210;99.01",
    )
    assert learned(books) == []


@pytest.mark.parametrize(
    ("day", "state"),
    [
        ("2024-05-08", "held"),
        ("2025-02-25", "held"),
        ("2025-02-26", "in ledger"),
        ("2025-03-18", "held"),
        ("", "in ledger"),
    ],
)
def test_an_invoice_is_linked_within_a_week_of_its_entry_and_else_asked_about(books, day, state):
    add(books, open_invoices(*(row.replace("2025-03-04", day) for row in INVOICE)))
    journal(books, *ENTRY)
    assert [document.state for document in books.entries.list().items] == [state]
