import pytest
from playwright.sync_api import expect
from samples.ledger import add, open_invoices, small_firm, totals
from samples.server import serving
from samples.workbench import expect_detail, open_dialog, review, step


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    return small_firm(books)


def accounts(books, ids):
    return [stored.line.account for stored in books.lines.by_ids(ids)]


def test_doubtful_lines_come_first_and_enter_accepts(books, ids, page):
    review(page)
    expect_detail(page, "Aquarium")
    step(page, "ArrowDown")
    expect_detail(page, "Kopierpapier")
    step(page, "Enter")
    expect(page.locator("#done")).to_contain_text("1 line booked to 4930.")
    (entry,) = books.review.trail(user="tester").items
    assert (entry.action, entry.user, entry.tax_key, entry.cost_centre) == ("accept", "tester", "9", "K1")
    step(page, "u")
    assert accounts(books, ids) == ["", "", "", ""]


def test_an_alternative_brings_its_own_tax_key_unless_one_was_typed(books, ids, page):
    review(page, ids[0])
    place = page.locator('[name="account"]').evaluate_all("radios => radios.map(r => r.value)").index("4650")
    page.keyboard.press("c")
    page.keyboard.type("K9")
    page.keyboard.press("Escape")
    page.keyboard.press(str(place + 1))
    expect(page.get_by_label("Tax key", exact=True)).to_have_value("8")
    page.keyboard.press("d")
    page.keyboard.type("70001")
    step(page, "Enter")
    stored = books.lines.get(ids[0])
    assert (stored.line.account, stored.line.tax_key, stored.line.cost_centre) == ("4650", "8", "K9")
    assert stored.creditor == "70001"


def test_a_typed_number_books_and_is_not_taken_for_a_choice(books, ids, page):
    books.accounts.add("3400", "Wareneingang")
    review(page, ids[3])
    page.keyboard.type("3400")
    step(page, "Enter")
    assert accounts(books, ids)[3] == "3400"


def test_accounts_are_found_by_name_and_closed_ones_are_not_offered(books, ids, page, accessible):
    books.accounts.add("0480", "Zierfische und Zubehör")
    books.accounts.add("0481", "Zierfische alt")
    books.accounts.close("0481")
    review(page, ids[3])
    page.keyboard.type("azierf")
    expect(page.locator("#completions").get_by_role("option")).to_have_text(["0480 Zierfische und Zubehör"])
    accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("#other")).to_have_value("0480")
    step(page, "Enter")
    assert accounts(books, ids)[3] == "0480"


def test_an_unknown_account_is_refused_in_the_readers_language(books, ids, visit):
    page = visit(locale="de-DE")
    review(page, ids[3])
    page.keyboard.type("999")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Es gibt kein Konto „999“.")
    expect(page.locator("#other")).to_have_value("999")


def test_a_correction_moves_the_open_lines_and_no_confirmed_one(books, ids, page):
    books.review.decide(ids[0], "4930", user="tester")
    review(page, ids[1])
    page.keyboard.type("4920")
    step(page, "Enter")
    expect(page.locator(f'.queued[data-line="{ids[2]}"] .account')).to_have_text("4920")
    assert accounts(books, ids) == ["4930", "4920", "", ""]


def test_the_whole_invoice_in_one_step(books, ids, page):
    review(page, ids[0])
    step(page, "ArrowRight")
    expect(page.locator(".subject strong")).to_have_text("25.00")
    step(page, "Shift+Enter")
    assert accounts(books, ids) == ["4930", "4930", "4930", ""]


def test_postponed_lines_stay_out_of_accepting_the_sure(books, ids, page, accessible):
    review(page, ids[0])
    step(page, "p")
    expect(page.locator("#queue h3")).to_have_text(["To check", "Sure", "Postponed"])
    expect(open_dialog(page, "Shift+A")).to_contain_text("Accept 2 lines")
    accessible(page)
    step(page, "Enter")
    assert accounts(books, ids) == ["", "4930", "4930", ""]


def test_searching_and_paging_the_queue_by_key(books, ids, page):
    add(
        books,
        open_invoices(
            *(f"M{n};2025-01-12;Telefon Muster AG;Mobilfunk;{n}.00" for n in range(1, 17)), name="m.csv"
        ),
    )
    review(page)
    page.keyboard.press("/")
    page.keyboard.type("mobilf")
    expect(page.locator("#queue h2")).to_have_text("16 open lines")
    page.keyboard.press("Escape")
    for _ in range(15):
        step(page, "ArrowDown")
    expect(page.locator("#queue .pager")).to_contain_text("16–16 of 16")
    page.reload()
    step(page, "Enter")
    expect(page.locator("#queue h2")).to_have_text("15 open lines")


def test_two_people_on_one_line_get_a_conflict_message(books, ids, visit, tmp_path):
    first = visit()
    with serving(tmp_path, user="Bea") as other:
        second = visit(other)
        review(first, ids[0])
        review(second, ids[0])
        second.keyboard.type("4920")
        step(second, "Enter")
    step(first, "Enter")
    expect(first.get_by_role("alert")).to_contain_text(
        f"Bea changed line 1 of invoice {books.lines.get(ids[0]).line.invoice} since you saw it; "
        "it is now booked to 4920."
    )
    assert accounts(books, ids)[0] == "4920"


def test_without_a_history_an_account_is_added_on_the_spot(books, page, accessible):
    add(
        books,
        open_invoices(
            "1;2025-01-10;Laden Irgendwo;Schrauben;5.00", "2;2025-01-11;Laden Irgendwo;Schrauben;6.00"
        ),
    )
    review(page)
    accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Choose an account first.")
    page.get_by_role("link", name="New account").click()
    page.get_by_label("Account number").fill("4980")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Account 4980 was added.")
    step(page, "Enter")
    expect(page.locator(".offer .account")).to_have_text("4980")


def test_a_line_that_the_journal_books_points_to_its_reconciliation(books, ids, page):
    add(
        books,
        totals(
            "N2;2025-01-11;Zoohandlung Erfunden;4930;400.00", "N2;2025-01-11;Zoohandlung Erfunden;4920;450.00"
        ),
    )
    review(page, ids[3])
    page.get_by_role("link", name="Assign it in the reconciliation").click()
    expect(page.locator("#sides")).to_contain_text("Does not add up")
