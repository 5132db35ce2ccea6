import pytest
from playwright.sync_api import expect
from samples.ledger import add, open_invoices, small_firm
from samples.workbench import CLIENT, open_dialog, review, step

from kontier.web.pages.review import shown_advice


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    return small_firm(books)


def accounts(books, ids):
    return [stored.line.account for stored in books.lines.by_ids(ids)]


def test_the_trail_keeps_what_was_shown_not_what_came_later(books, ids, page, accessible):
    review(page, ids[0])
    books.review.decide(ids[1], "4920", user="Bea")
    step(page, "Enter")
    entry = books.review.trail(line_id=ids[0]).items[0]
    assert (entry.action, entry.advice.suggestions[0].account) == ("accept", "4930")
    page.goto(f"{CLIENT}/trail")
    page.locator("tbody summary").first.click()
    expect(page.locator("tbody tr").first).to_contain_text("earlier lines went to 4930")
    page.get_by_role("button", name="Undo").first.click()
    accessible(page)
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("tbody tr").first).to_contain_text("undone")
    assert accounts(books, ids)[:2] == ["", "4920"]


def test_accepting_the_sure_takes_the_summary_and_reports_what_changed(books, ids, page):
    review(page)
    dialog = open_dialog(page, "Shift+A")
    dialog.locator("summary").click()
    expect(dialog.get_by_role("listitem").first).to_contain_text("40.00 → 4930 (cost centre K1)")
    add(books, open_invoices("N3;2025-01-12;Telefon Muster AG;Mobilfunk;30.00", name="more.csv"))
    books.review.postpone(ids[1], user="Bea")
    dialog.get_by_role("button", name="Accept 3 lines").click()
    left = books.lines.get(ids[1]).line
    expect(page.locator("#left")).to_have_text(
        f"1 line had changed meanwhile and was left: {left.invoice}, line {left.position}"
    )
    assert accounts(books, [*ids, ids[3] + 1]) == ["4930", "", "4930", "", ""]


def test_the_whole_invoice_leaves_postponed_lines(books, ids, page):
    books.review.postpone(ids[1], user="Bea")
    review(page, ids[0])
    expect(page.locator("#book-invoice")).to_contain_text("2 of 3 lines")
    books.review.reopen(ids[1], user="Bea")
    books.review.postpone(ids[2], user="Bea")
    step(page, "Shift+Enter")
    expect(page.locator("#left a")).to_have_text("N1, line 3")
    assert accounts(books, ids) == ["4930", "", "", ""]


def test_the_whole_invoice_is_only_the_listed_lines(books, ids, page):
    add(books, open_invoices(*(f"L;2025-01-12;Laden;Ware {n};5.00" for n in range(40)), name="long.csv"))
    review(page, ids[3] + 1)
    expect(page.locator(".item")).to_have_count(30)
    step(page, "Shift+Enter")
    assert books.review.trail(user="tester").total == 30


def test_a_server_that_forgot_the_advice_books_no_other(books, ids, page):
    review(page, ids[0])
    shown_advice._advice.clear()
    books.review.decide(ids[1], "4920", user="Bea")
    step(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("have changed since you saw them")
    assert accounts(books, ids)[0] == ""
    shown_advice._advice.clear()
    step(page, "Enter")
    assert accounts(books, ids)[0] == "4920"
