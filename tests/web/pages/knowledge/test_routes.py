from playwright.sync_api import expect
from samples.ledger import HISTORY, add, table
from samples.workbench import dialog_from, expect_notice, heading, open_tab, press

from kontier.domain.knowledge import ExpertRule

TABS = (
    "",
    "/weak",
    "/learned",
    "/topics",
    "/accounts",
    "/suppliers",
    "/suppliers/alike",
    "/audit",
    "/precision",
    "/sparql",
)

HOSTILE = "<img src=x onerror=alert(1)><b id=hostile>'/?&#{n}{{7*7}}</b>"


def test_every_tab_works_on_empty_books(books, visit):
    books.imports.create_books()
    page = visit(locale="it-IT")
    for tab in TABS:
        open_tab(page, tab)
        expect(page.locator("main .card").first).to_be_visible()
        expect(page.locator("main .notice")).to_have_count(0)


def test_hostile_text_stays_text(books, page):
    rows = (f"{n};2024-01-{n:02};{HOSTILE};{HOSTILE};5.00;{HOSTILE};{HOSTILE}!" for n in range(1, 9))
    add(books, table(f"{HISTORY};account_name", *rows))
    books.expert.add(ExpertRule(HOSTILE, ("img",), note=HOSTILE), user=HOSTILE)
    links = {
        "": "img",
        "/learned": "8",
        "/accounts": "Edit",
        "/suppliers": "hostile",
        "/sparql?example=largest-suppliers": "",
    }
    for tab, link in links.items():
        open_tab(page, tab)
        expect(dialog_from(page, link) if link else page.locator("tbody")).to_contain_text("<b id=hostile>")
        expect(page.locator("#hostile, img[src=x]")).to_have_count(0)
    open_tab(page, "/accounts")
    press(dialog_from(page, "Edit"), "Close the account")
    expect_notice(page, f"Account {HOSTILE} is closed.")
    heading(page, "Accounts")
