"""What the state machine found an undone import to leave behind."""

import pytest
from samples.einvoices import ubl
from samples.ledger import add, history, open_invoices, totals

from kontier.domain.files import Source

FIRM = "Musterbüro Bedarf GmbH"
TONER = f"RE-1;2025-03-14;{FIRM};Toner;100.00"


def account_numbers(books):
    return [account.number for account in books.accounts.list()]


def test_an_account_goes_with_its_import_though_a_document_is_excluded(books):
    add(books, open_invoices(TONER))
    books.entries.exclude(1, "Not ours")
    add(books, history("T-1;2025-01-01;Post;Porto;1.00;4910"))
    books.imports.undo(2)
    assert account_numbers(books) == []


def test_an_account_goes_with_the_journal_that_rebooked_a_line_to_it(books):
    add(books, open_invoices(TONER))
    books.accounts.add("4930")
    books.review.decide(1, "4930")
    add(books, totals(f"RE-1;2025-03-14;{FIRM};4980;100.00"), role="journal")
    assert books.lines.get(1).line.account == "4980"
    books.imports.undo(2)
    assert account_numbers(books) == ["4930"]


def test_a_historys_line_regains_its_id_after_two_other_records_have_led(books):
    add(books, history(f"{TONER};4930"))
    add(books, Source("other.xml", ubl([("Toner schwarz", "107.00")])), open_invoices(TONER))
    books.imports.undo(2)
    assert [(stored.line.id, stored.line.account) for stored in books.lines.find().items] == [(1, "4930")]


@pytest.mark.parametrize("is_history_first", [False, True])
def test_a_document_stays_itself_when_a_closer_invoice_takes_its_history(books, is_history_first):
    files = [open_invoices(TONER.replace("100.00", "107.00")), history(f"{TONER};4930")]
    add(books, *(files[::-1] if is_history_first else files))
    books.entries.set_note(1, "Ask about the surcharge")

    def notes():
        return {str(one.stored.net): (one.stored.id, one.handling.note) for one in books.entries.list().items}

    add(books, Source("invoice.xml", ubl([("Toner", "100.00")])))
    assert (notes()["107.00"], notes()["100.00"][1]) == ((1, "Ask about the surcharge"), "")
    books.imports.undo(2)
    assert notes() == {"107.00": (1, "Ask about the surcharge")}


def test_a_history_that_went_from_one_invoice_to_another_regains_its_ids(books):
    add(books, history(f"{TONER};4930"))
    add(
        books,
        open_invoices(TONER.replace("100.00", "107.00")),
        Source("invoice.xml", ubl([("Toner", "100.00")])),
    )
    books.imports.undo(2)
    assert [(stored.line.id, stored.line.invoice_id) for stored in books.lines.find().items] == [(1, 1)]
