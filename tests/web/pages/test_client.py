"""The page of the client's profile."""

from playwright.sync_api import expect
from samples.client import OWN_VAT_ID, batch, invoice, monthly


def test_the_overview_leads_to_the_open_question_and_its_answer_can_be_reset(books, visit, accessible):
    books.imports.add([batch(*monthly(4930, months=[1, 2, 3])), invoice("R-1", "Probewerk GmbH", OWN_VAT_ID)])
    page = visit()
    page.goto("/c/books")
    page.get_by_role("link", name="Open the profile").click()
    row = page.locator("#deductible")
    expect(row).to_contain_text("0 of 3 recent purchases")
    accessible(page)
    row.get_by_role("link", name="Change").click()
    page.get_by_label("in per cent").fill("140")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("from 0 to 100")
    page.get_by_label("in per cent").fill("0")
    page.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Set by you")
    assert books.client.profile().deductible == 0
    row.get_by_role("button", name="Reset").click()
    expect(row).to_contain_text("Please enter")
