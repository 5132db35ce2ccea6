from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import CLIENT


def test_the_charts_are_drawn_in_the_readers_language_and_can_be_saved(books, visit, accessible):
    small_firm(books)
    page = visit(locale="de-DE")
    page.goto(f"{CLIENT}/quality")
    expect(page.locator("svg.chart")).to_have_count(4, timeout=60_000)
    expect(page.locator(".figure").first).to_contain_text("100,0")
    expect(page.locator(".chart-main").first).to_have_css("fill", "none")
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Bericht").click()
    assert download.value.suggested_filename == "books-quality.html"
    assert download.value.path().read_text("utf-8").count("<svg") == 4


def test_acceptance_counts_only_what_people_looked_at(books, page, accessible):
    ids = small_firm(books)
    books.review.decide(ids[0])
    books.review.decide(ids[1], "4650", once=True)
    books.review.accept_sure()
    page.goto(f"{CLIENT}/quality/acceptance")
    page.get_by_label("Period").select_option("month")
    expect(page.locator("thead th").first).to_have_text("Month")
    expect(page.locator(".figure strong")).to_have_text(["2", "50.0%", "50.0%", "1"])
    accessible(page)


def test_empty_books_say_what_to_do_first(books, visit):
    books.imports.create_books()
    page = visit(locale="it-IT")
    page.goto(f"{CLIENT}/quality")
    expect(page.locator(".empty")).to_contain_text("Una valutazione richiede almeno", timeout=60_000)
    page.goto(f"{CLIENT}/quality/acceptance")
    expect(page.locator(".empty a")).to_have_attribute("href", f"{CLIENT}/review")
