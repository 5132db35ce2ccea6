from playwright.sync_api import expect
from samples.ledger import HISTORY, add, small_firm, table
from samples.workbench import CLIENT, press


def test_postings_are_summed_and_a_mistyped_date_keeps_the_filters(books, page, accessible):
    rows = ("A;2025-01-10;Stahl AG;Rohr;1874.80;3000;EUR", "B;2025-01-11;Stahl AB;Blech;900.00;3000;SEK")
    add(books, table(f"{HISTORY};currency", *rows, "C;2025-01-11;Post;Porto;5.00;4910;EUR"))
    page.goto(f"{CLIENT}/lines")
    page.get_by_label("Supplier").fill("stahl")
    page.get_by_label("From").fill("32/01/2025")
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("32/01/2025")
    expect(page.get_by_label("Supplier")).to_have_value("stahl")
    page.get_by_label("From").fill("01/01/2025")
    press(page, "Search")
    expect(page.locator("#total")).to_have_text("€1,874.80 + SEK900.00")
    accessible(page)


def test_a_step_that_someone_else_undid_offers_no_undo(books, page):
    step = books.review.decide(small_firm(books)[0], user="anna")
    books.review.undo(step.id, user="bea")
    page.goto(f"{CLIENT}/trail?user=anna")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
