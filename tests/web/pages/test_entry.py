import datetime
from decimal import Decimal

from playwright.sync_api import expect
from samples.einvoices import pdf
from samples.ledger import small_firm
from samples.workbench import CLIENT

from kontier import Source


def test_a_scan_is_typed_in_beside_its_form(books, visit, accessible):
    small_firm(books)
    books.imports.add(Source("scan.pdf", pdf()), keep_scans=True)
    page = visit(locale="de-DE")
    page.goto(f"{CLIENT}/enter")
    assert page.request.get(page.locator(".scan iframe").get_attribute("src")).body() == pdf()
    page.keyboard.type("gasth")
    expect(page.get_by_role("option", name="Gasthof Fiktiv")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Rechnungsnummer")).to_be_focused()
    page.keyboard.type("Q-7\n32.3.25")
    page.get_by_label("Beschreibung").fill("Bewirtung")
    page.get_by_label("Nettobetrag").fill("1.200")
    page.get_by_label("USt. %").fill("7")
    expect(page.locator("#sums")).to_contain_text("1.284,00")
    page.locator(".offered button").first.click()
    page.get_by_role("button", name="Weitere Position").click()
    page.keyboard.type("Kopierpapier\n9,50")
    expect(page.locator("#offered-1")).to_contain_text("4930")
    accessible(page)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("„32.3.25“ ist kein Datum.")
    page.get_by_label("Datum").fill("2.3.25")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toasts")).to_contain_text("Die Rechnung wurde gespeichert.")

    first, second = (stored.line for stored in books.lines.find(limit=None).items[-2:])
    assert (first.supplier, first.date, first.amount) == ("Gasthof Fiktiv", datetime.date(2025, 3, 2), 1200)
    assert (first.account, second.account, second.amount) == ("4650", "", Decimal("9.50"))
    assert books.lines.invoice(first.invoice_id).has_original
    assert not books.lines.waiting().total
