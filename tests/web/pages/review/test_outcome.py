from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.awkward import for_a_year, german_client, received, rows_of
from samples.workbench import open_dialog, review, step

from kontier.domain.coding import Part
from kontier.domain.tax import TaxKind, TaxTreatment


@pytest.fixture(autouse=True)
def client(books):
    german_client(books)


def test_the_entry_follows_the_form_and_untouched_fields_state_nothing(books, page, accessible):
    line = received(books)
    review(page, line.id)
    expect(page.locator(".posted tbody td.num")).to_have_text(
        ["100.00", "", "19.00", "", "", "119.00", "119.00", "119.00"]
    )
    expect(page.get_by_label("Tax treatment")).to_have_value("domestic:19")
    accessible(page)
    page.keyboard.type("4650")
    expect(page.locator(".posted")).to_contain_text("4650 Bewirtung")
    step(page, "Enter")
    stored = books.lines.get(line.id)
    assert (stored.line.account, stored.parts) == ("4650", ())


def test_a_deductible_share_a_text_and_a_second_cost_centre(books, page):
    line = received(books)
    review(page, line.id)
    page.get_by_label("Deductible %").fill("40")
    expect(page.locator(".posted")).to_contain_text("7.60")
    page.get_by_label("Cost centre 2").fill("P7")
    page.get_by_label("Booking text").fill("Drucker Empfang")
    step(page, "Enter")
    (part,) = books.lines.get(line.id).parts
    assert part.treatment == TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal("0.4"))
    assert (part.tax_key, part.second_cost_centre, part.booking_text) == (None, "P7", "Drucker Empfang")


def test_an_open_treatment_is_asked_before_booking_and_only_once(books, page, accessible):
    abroad = {"rate": "0", "supplier": "Example Cloud Inc", "vat_id": "CHE116281710"}
    first, second = (received(books, number=number, **abroad) for number in ("A-1", "A-2"))
    review(page, first.id)
    page.keyboard.type("4930")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_focused()
    assert not books.lines.get(first.id).line.account
    accessible(page)
    step(page, "1", "Enter")
    assert books.lines.get(first.id).parts[0].treatment
    review(page, second.id)
    expect(page.locator(".posted")).to_be_visible()
    expect(page.locator("#question")).to_have_count(0)


@pytest.mark.parametrize(
    ("keys", "costs"), [("", [("4930", "3000.00"), ("0980", "9000.00")]), ("z", [("4930", "12000.00")])]
)
def test_a_proposed_accrual_is_booked_unless_switched_off(books, page, keys, costs):
    line = for_a_year(books)
    review(page, line.id)
    expect(page.locator(".posted footer")).to_contain_text("On 01/01/2026, €9,000.00 move from 0980 to 4930")
    page.keyboard.type(keys)
    step(page, "Enter")
    assert rows_of(books, line)[:-2] == costs


def test_a_suggested_split_is_shown_and_booked_whole(books, page):
    parts = (Part("4650", percent=Decimal(70)), Part("4654", percent=Decimal(30)))
    for number in range(6):
        books.review.split(received(books, number=f"E-{number}").id, parts)
    line = received(books, "200.00")
    review(page, line.id)
    expect(page.locator(".offer .coding").first).to_contain_text("70% 4650")
    step(page, "Enter")
    assert rows_of(books, line)[:2] == [("4650", "140.00"), ("4654", "60.00")]


def test_a_tax_key_edited_last_replaces_a_stated_treatment(books, page):
    line = received(books)
    undeducted = TaxTreatment(TaxKind.DOMESTIC, Decimal(19), Decimal(0))
    books.review.decide(line.id, "4930", changes=Part(treatment=undeducted))
    review(page, line.id)
    expect(page.get_by_label("Deductible %")).to_have_value("0")
    page.keyboard.type("t9")
    step(page, "Enter")
    assert [(part.treatment, part.tax_key) for part in books.lines.get(line.id).parts] == [(None, "9")]


def test_an_accrual_by_hand(books, page):
    line = received(books, "1200.00")
    review(page, line.id)
    page.keyboard.press("z")
    page.get_by_label("First day of the period").fill("2025-07-01")
    page.get_by_label("Last day of the period").fill("2026-06-30")
    step(page, "Enter")
    assert rows_of(books, line)[:2] == [("4930", "600.00"), ("0980", "600.00")]


def test_an_account_settles_no_flag_and_the_page_says_so(books, page):
    line = received(books, code="325")
    review(page, line.id)
    expect(page.locator("#queue").get_by_role("img", name="1 flag")).to_be_visible()
    step(page, "Enter")
    expect(page.locator("#done")).to_contain_text("Invoice RE-1 is held: This is a pro forma")
    expect(page.locator("#detail")).to_contain_text("1 invoice is held")


def test_one_key_excludes_and_undo_takes_that_back(books, page):
    line = received(books)
    review(page, line.id)
    open_dialog(page, "x")
    page.keyboard.type("Privat")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert books.entries.get(line.invoice_id).handling.exclusion == "Privat"
    step(page, "u")
    assert books.entries.get(line.invoice_id).state == "open"


def test_a_phone_opens_on_the_line_and_not_on_its_invoice(books, visit):
    line = received(books)
    page = visit(viewport={"width": 390, "height": 800})
    review(page, line.id)
    expect(page.locator(".subject h2")).to_be_in_viewport()
