import datetime
from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.awkward import german_client, rows_of
from samples.einvoices import SUPPLIER, pdf
from samples.ledger import small_firm
from samples.workbench import CLIENT, expect_notice

from kontier import Source
from kontier.domain.invoice_details import DocumentKind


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


def type_invoice(page, **fields):
    page.goto(f"{CLIENT}/enter")
    page.locator(".rarer summary").click()
    for name, value in {"supplier": SUPPLIER, "number": "Q-1", "date": "2025-10-01", **fields}.items():
        page.locator(f'#entry [name="{name}"]').fill(value)


def saved_invoice(books, page):
    page.keyboard.press("Control+Enter")
    expect_notice(page, "The invoice was saved.")
    return books.lines.invoice(max(stored.line.invoice_id for stored in books.lines.find(limit=None).items))


def test_the_rarer_fields_are_stored(books, page):
    german_client(books)
    type_invoice(page, refers_to="A-1, A-2", prepaid="300", country="nl", description="Toner", amount="900")
    page.get_by_label("Kind of document").select_option("final")
    page.get_by_label("Paid by").select_option("card")
    page.get_by_label("Reverse charge").check()
    stored = saved_invoice(books, page)
    invoice, details = stored.invoice, stored.invoice.details
    assert (invoice.payment_method, details.seller_country) == ("card", "NL")
    assert (details.kind, details.prepaid) == (DocumentKind.FINAL, 300)
    assert [reference.number for reference in details.references] == ["A-1", "A-2"]
    assert stored.lines[0].details.vat_category == "AE"


@pytest.mark.parametrize(
    ("is_clicked", "costs"),
    [(True, [("4930", "3000.00"), ("0980", "9000.00")]), (False, [("4930", "12000.00")])],
)
def test_a_typed_period_shapes_the_suggestion_which_a_click_takes_whole(books, page, is_clicked, costs):
    german_client(books)
    period = {"period_start": "2025-10-01", "period_end": "2026-09-30"}
    type_invoice(page, **period, description="Toner", amount="12000", vat_rate="19")
    expect(page.locator(".offered")).to_contain_text("spread from 01/10/2025 to 30/09/2026")
    if is_clicked:
        page.locator(".offered button").first.click()
    else:
        page.locator('.typed [name="account"]').fill("4930")
    assert rows_of(books, saved_invoice(books, page).lines[0].line)[:-2] == costs
