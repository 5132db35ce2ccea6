import pytest
from playwright.sync_api import expect
from samples.ledger import HISTORY, INVOICES, JOURNAL, add, table
from samples.workbench import CLIENT, choose_files, expect_detail, heading, open_dialog, review

from kontier import Source
from kontier.domain.knowledge import ExpertRule

PAGES = ("", "/import", "/review", "/entries", "/enter", "/reconcile", "/export", "/lines", "/trail")
HOSTILE = "<img src=x onerror=alert(1)><b id=hostile>'{n}{{7*7}}</b></svg><script>alert(2)</script>"


def test_every_page_of_the_demo(page, accessible):
    page.get_by_role("button", name="Open the demo").click()
    expect(page).to_have_url("/c/demo", timeout=120_000)
    page.goto("/c/demo/review")
    page.wait_for_selector("#detail", timeout=120_000)  # until the model is learned, this page reloads itself
    lists = ("/reconcile?show=all", "/reconcile?show=no-entry", "/import/1", "/lines/1", "/lines/999999999")
    for path in (*PAGES, *lists):
        page.goto(f"/c/demo{path}")
        accessible(page)
    page.goto("/c/demo/review")
    for key in "?r":
        open_dialog(page, key)
        accessible(page)
        page.keyboard.press("Escape")
    page.get_by_title("Switch client").click()
    page.get_by_role("link", name="All clients").click()
    heading(page, "Clients")
    accessible(page)


@pytest.mark.parametrize("locale", ["en-GB", "de-DE", "it-IT"])
def test_empty_pages_say_what_to_do_next(books, visit, locale):
    books.imports.create_books()
    page = visit(locale=locale)
    for path in PAGES:
        assert page.goto(CLIENT + path).ok
        expect(page.locator("main :is(a.button, button):visible").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_chosen_language_stays_and_brings_its_formats(books, page):
    add(books, table(INVOICES, "1;2025-03-04;Laden Irgendwo;Schrauben;12345.50"))
    page.goto(f"{CLIENT}/lines")
    expect(page.locator("tbody tr")).to_contain_text("12,345.50")
    page.get_by_title("Language").click()
    page.get_by_role("button", name="Deutsch").click()
    heading(page, "Buchungen")
    review(page)
    expect(page.locator(".subject")).to_contain_text("04.03.2025")
    expect(page.locator(".subject")).to_contain_text("12.345,50")


def test_hostile_text_stays_text(books, page):
    def still_text():
        expect(page.locator("body")).to_contain_text("<b id=hostile>")
        expect(page.locator("#hostile, img[src=x], main script")).to_have_count(0)

    named = f"{HISTORY};account_name;booking_area"
    add(
        books,
        table(
            named,
            *(
                f"{n};2024-01-{n:02};{HOSTILE};{HOSTILE};5.00;{HOSTILE};{HOSTILE}!;{HOSTILE}"
                for n in range(1, 9)
            ),
        ),
    )
    rows = (f"{number};2025-01-01;{HOSTILE};{HOSTILE};7.00" for number in (HOSTILE, "J", "K"))
    add(books, table(INVOICES, *rows, name=HOSTILE), table(JOURNAL, f"J;2025-01-01;{HOSTILE};{HOSTILE};8.00"))
    books.accounts.describe(HOSTILE, HOSTILE)
    books.expert.add(ExpertRule(HOSTILE, ("img",), note=HOSTILE))
    books.review.decide(11, user=HOSTILE)
    books.reconciliation.run()

    for path in (
        "",
        "/import",
        "/import/2",
        "/lines",
        "/lines/11",
        "/trail",
        "/reconcile",
        "/reconcile/10",
        "/entries",
        "/entries/11",
    ):
        page.goto(CLIENT + path)
        still_text()
    review(page, 9)
    expect_detail(page, HOSTILE)
    for key in "sr":
        open_dialog(page, key)
        still_text()
        page.keyboard.press("Escape")
    page.locator(".why:visible li a").first.click()
    expect(page.locator("dialog[open] tbody tr").first).to_contain_text(HOSTILE)
    page.keyboard.press("Escape")
    page.keyboard.type("aimg")
    expect(page.locator("#completions")).to_contain_text(HOSTILE)
    still_text()

    page.goto(f"{CLIENT}/import")
    choose_files(page, Source("t.csv", f"supplier;amount;{HOSTILE}\nA;{HOSTILE};{HOSTILE}\n".encode()))
    heading(page, "Check before importing")
    still_text()
