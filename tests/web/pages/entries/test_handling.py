from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.awkward import german_client, received, rows_of
from samples.workbench import CLIENT, expect_notice, press

_REFERENCE = (
    "<cac:BillingReference><cac:InvoiceDocumentReference><cbc:ID>RE-1</cbc:ID>"
    "</cac:InvoiceDocumentReference></cac:BillingReference>"
)


@pytest.fixture(autouse=True)
def client(books):
    german_client(books)


def booked(books, *arguments, **options):
    line = received(books, *arguments, **options)
    books.review.decide(line.id, "4930")
    return line


def test_a_correction_is_answered_from_the_overview_and_the_answer_taken_back(books, page, accessible):
    first, second = booked(books), booked(books, "90.00", number="RE-2", code="384", extra=_REFERENCE)
    page.goto(CLIENT)
    page.get_by_role("link", name="Settle the flags").click()
    accessible(page)
    page.get_by_role("link", name="RE-2").click()
    page.set_viewport_size({"width": 390, "height": 800})
    accessible(page)
    press(page, "It replaces that invoice: book only this one")
    expect_notice(page, "Invoice RE-2 is ready.")
    assert books.entries.get(first.invoice_id).state == "excluded"
    press(page, "Take the answers back")
    expect_notice(page, "Invoice RE-2 is held.")
    page.goto(f"{CLIENT}/trail")
    expect(page.locator("tbody tr").nth(1)).to_contain_text("It replaces that invoice")
    assert not books.entries.get(second.invoice_id).handling.settlements


def test_a_rate_with_a_point_is_no_thousand_in_german(books, visit):
    line, page = booked(books, "1085.00", currency="USD"), visit(locale="de-DE")
    page.goto(f"{CLIENT}/entries/{line.invoice_id}")
    page.get_by_label("USD je EUR").fill("1085")
    expect(page.locator("#missing-rate .warn")).to_be_visible()
    page.get_by_label("USD je EUR").fill("1.085")
    expect(page.locator("#missing-rate")).to_contain_text("1.190,00")
    page.keyboard.press("Enter")
    expect_notice(page, "bereit")
    assert books.entries.get(line.invoice_id).handling.exchange_rate == Decimal("1.085")


def test_a_deposit_is_named_and_taken_off(books, page):
    booked(books, "30.00", code="386", date="2025-02-01")
    final = booked(books, number="RE-2", extra=_REFERENCE)
    page.goto(f"{CLIENT}/entries/{final.invoice_id}")
    page.get_by_label("RE-1 ·").check()
    press(page, "Take the ticked deposits off")
    expect_notice(page, "is ready")
    assert rows_of(books, final)[-1][1] == "-83.30"


def test_a_question_holds_and_a_receipt_is_paid_in_cash(books, page):
    line = booked(books)
    page.goto(f"{CLIENT}/entries/{line.invoice_id}")
    page.get_by_label("Question for the client").fill("Für wen?")
    page.keyboard.press("Enter")
    expect_notice(page, "is held")
    press(page, "It is answered: take it away")
    expect_notice(page, "is ready")
    page.get_by_label("Paid from a cash or card account").fill("1000")
    page.locator("form", has=page.locator('[name="paid_from"]')).get_by_role("button").click()
    expect(page.locator(".posted")).to_contain_text("1000 Kasse")
    assert rows_of(books, line)[-1] == ("1000", "-119.00")
    press(page, "Undo")
    press(page, "Confirm")
    expect_notice(page, "Undone")
    assert books.entries.get(line.invoice_id).handling.paid_from is None


def test_one_save_keeps_every_edited_field_and_overwrites_no_other(books, page):
    line = booked(books)
    page.goto(f"{CLIENT}/entries/{line.invoice_id}")
    books.entries.set_question(line.invoice_id, "Für wen?")
    page.get_by_label("Note for colleagues").fill("Bar bezahlt")
    page.get_by_label("Paid from a cash or card account").fill("1000")
    page.keyboard.press("Enter")
    expect_notice(page, "is held")
    handling = books.entries.get(line.invoice_id).handling
    assert (handling.note, handling.question, handling.paid_from) == ("Bar bezahlt", "Für wen?", "1000")
