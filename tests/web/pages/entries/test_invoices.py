"""The Invoices page, a document's whereabouts, and two documents side by side."""

import pytest
from playwright.sync_api import expect
from samples import datev
from samples.awkward import SUPPLIER, german_client, received
from samples.ledger import table
from samples.workbench import CLIENT, expect_notice, heading, review

PHONE = {"width": 390, "height": 800}


@pytest.fixture(autouse=True)
def client(books):
    german_client(books)


def correcting(books, number):
    reference = (
        f"<cac:BillingReference><cac:InvoiceDocumentReference><cbc:ID>{number}</cbc:ID>"
        "</cac:InvoiceDocumentReference></cac:BillingReference>"
    )
    return received(books, "90.00", number="RE-2", code="384", extra=reference)


def test_an_invoice_is_found_by_its_amount_and_followed_to_its_batch(books, page, accessible):
    books.review.decide(received(books, "1874.80").id, "4930", user="eva")
    books.exports.write()
    received(books, number="RE-7", date="2025-04-20")
    page.set_viewport_size(PHONE)
    page.goto(f"{CLIENT}/entries")
    heading(page, "Invoices")
    expect(page.locator(".states strong")).to_have_text(["2", "1", "0", "0", "1", "0", "0"])
    page.get_by_role("link", name="Is Apr 2025 complete?").click()
    expect(page.locator("#month")).to_contain_text("1 invoice is open")
    accessible(page)

    page.goto(f"{CLIENT}/entries?since=32.13.")
    page.get_by_label("Search").fill("1.874,80")
    page.keyboard.press("Enter")
    expect(page.locator(".currency-sums")).to_contain_text("1 invoice Net €1,874.80 Gross €2,231.01")
    expect(page.get_by_role("alert")).to_contain_text("32.13.")
    page.get_by_role("link", name="RE-1").click()
    expect(page.locator("#way li")).to_contain_text(["RE-1.xml", "eva", "Batch 1", "No imported journal"])
    accessible(page)


@pytest.mark.parametrize(("in_review", "key", "first_state"), [(True, "y", "excluded"), (False, "m", "open")])
def test_two_documents_stand_side_by_side_and_one_key_answers(
    books, page, accessible, in_review, key, first_state
):
    first, second = received(books), correcting(books, "RE-1")
    if in_review:
        review(page, second.id)
    else:
        page.goto(f"{CLIENT}/entries/{second.invoice_id}")
        page.get_by_label("Note for colleagues").press_sequentially("my")
        page.get_by_role("heading", level=1).click()
    expect(page.locator('[data-fact="net"] mark')).to_contain_text(["90.00", "100.00"])
    expect(page.locator('[data-fact="date"] mark')).to_have_count(0)
    accessible(page)
    assert not books.entries.get(second.invoice_id).handling.settlements
    page.keyboard.press(key)
    expect_notice(page, "Invoice RE-2 is open.")
    assert books.entries.get(first.invoice_id).state == first_state


def test_a_journal_entry_is_worded_as_what_the_ledger_has(books, page):
    books.imports.add(datev.bookings(datev.row("119,00", "S", "4930", "70001", "9", "0203", "J-1", "Toner")))
    page.goto(f"{CLIENT}/entries/{correcting(books, 'J-1').invoice_id}")
    expect(page.locator(".comparison thead")).to_contain_text("What the ledger has (Journal)")
    expect(page.locator('[data-fact="lines"]')).to_contain_text("4930")


def test_a_possible_duplicate_is_merged_with_one_key(books, page):
    received(books)
    row = f"RE-9;2025-03-14;{SUPPLIER};Toner;100.00"
    books.imports.add(table("invoice_id;date;supplier;description;amount", row))
    page.goto(f"{CLIENT}/entries?flag=possible_duplicate")
    page.get_by_role("link", name="RE-9").click()
    expect(page.locator('[data-fact="number"] mark')).to_have_count(2)
    page.wait_for_load_state()
    page.keyboard.press("y")
    expect_notice(page, "Saved.")
    expect(page.locator("#way")).to_contain_text("RE-1.xml")
    expect(page.locator("#way strong", has_text="Imported")).to_have_count(2)


def test_part_of_a_suppliers_name_finds_its_invoices_with_their_printed_totals(books, page):
    rows = "A-1;2025-03-14;Ypsilon Werkzeug GmbH;Zange;10.00", "B-1;2025-03-14;Tank Fiktiv;Diesel;70.00"
    books.imports.add(table("invoice_id;date;supplier;description;amount", *rows))
    page.goto(f"{CLIENT}/entries?supplier=ypsilon")
    expect(page.locator("td.number")).to_have_text(["A-1"])
    expect(page.locator(".currency-sums")).to_contain_text("printed totals")
