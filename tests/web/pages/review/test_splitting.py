from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import CLIENT, open_dialog, review, step


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    return small_firm(books)


def test_splitting_with_local_numbers(books, ids, visit, accessible):
    page = visit(locale="de-DE")
    review(page, ids[2])
    dialog = open_dialog(page, "s")
    page.keyboard.type("170,5")
    expect(dialog.locator("#split-sum")).to_contain_text("zwischen null und dem Positionsbetrag 100,01")
    dialog.get_by_label("Betrag oder %").first.fill("70 %")
    expect(dialog.locator("#split-sum")).to_contain_text("70,01 (4930) + 30,00")
    accessible(page)
    step(page, "Enter")
    assert [item.net for item in items_of(books, ids[2])] == [Decimal("70.01"), Decimal("30.00")]


def test_the_dialog_starts_from_the_form_and_edits_a_booked_split(books, ids, page):
    review(page, ids[0])
    page.keyboard.type("cK9")
    page.keyboard.press("Escape")
    page.keyboard.type("l2")
    chosen = page.locator('[name="account"]:checked').input_value()
    open_dialog(page, "s")
    page.keyboard.type("30")
    step(page, "Enter")
    stored = books.lines.get(ids[0])
    assert stored.once
    assert [(part.account, part.cost_centre) for part in stored.parts] == [(chosen, "K9"), ("4930", "K9")]

    review(page, ids[0])
    expect(open_dialog(page, "s").locator("#split-sum")).to_contain_text(f"30.00 ({chosen}) + 10.00 (4930)")
    page.keyboard.press("Escape")
    step(page, "Enter")
    assert books.lines.get(ids[0]).parts == stored.parts
    page.goto(f"{CLIENT}/lines?state=decided")
    expect(page.locator("tbody")).to_contain_text("+ the rest 4930")


def items_of(books, line_id):
    entry = books.entries.get(books.lines.get(line_id).line.invoice_id).entry
    return [item for item in entry.items if item.line_id == line_id]
