import pytest
from playwright.sync_api import expect
from samples.ledger import add, bookings, open_invoices, totals
from samples.workbench import CLIENT


def invoice_with(books, page, accounts):
    """Equal amounts on as many accounts, which the totals cannot tell apart."""
    add(books, open_invoices(*(f"J;2025-01-10;Laden Irgendwo;Posten {n};50.00" for n in range(accounts))))
    add(books, totals(*(f"J;2025-01-10;Laden Irgendwo;{4000 + n};50.00" for n in range(accounts))))
    books.reconciliation.run()
    page.goto(f"{CLIENT}/reconcile/{books.lines.get(1).line.invoice_id}")


def test_an_answer_settles_the_rest_and_can_be_taken_back(books, page):
    invoice_with(books, page, 2)
    page.keyboard.press("2")
    expect(page.locator("#difference")).to_have_text("0.00")
    assert bookings(books) == [("Posten 0", "4001"), ("Posten 1", "4000")]
    page.get_by_role("button", name="Reopen").click()
    expect(page.locator("#difference")).to_have_text("100.00")
    assert books.lines.counts()["open"] == 2


@pytest.mark.parametrize(("typed", "difference"), [("4006", "300.00"), ("9999", "350.00")])
def test_among_many_accounts_one_is_typed(books, page, accessible, typed, difference):
    invoice_with(books, page, 7)
    page.get_by_text("Other account").first.click()
    page.get_by_role("combobox", name="Account").fill(typed)
    with page.expect_response("**/answer?*"):
        page.keyboard.press("Enter")
    expect(page.locator("#difference")).to_have_text(difference)
    expect(page.get_by_role("alert")).to_have_count(int(typed == "9999"))
    accessible(page)


def test_an_answer_to_a_line_that_someone_else_decided_is_not_taken(books, page):
    invoice_with(books, page, 2)
    books.reconciliation.answer(1, "4000", user="Bea")
    page.keyboard.press("2")
    expect(page.get_by_role("alert")).to_contain_text("Bea changed line 1")
    expect(page.locator("#difference")).to_have_text("0.00")
    assert bookings(books)[0] == ("Posten 0", "4000")


def test_next_question_visits_every_invoice(books, page):
    for rows, columns in ((open_invoices, "Posten {n}"), (totals, "400{n}")):
        lines = (
            f"{name};2025-01-10;Laden {name};{columns.format(n=n)};50.00" for name in "ABC" for n in (1, 2)
        )
        add(books, rows(*lines))
    books.reconciliation.run()
    page.goto(f"{CLIENT}/reconcile/{books.lines.get(1).line.invoice_id}")
    for name in "BCA":
        page.locator("#following").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Invoice {name}")
