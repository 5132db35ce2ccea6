import pytest
from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import open_dialog, review, step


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
    parts = books.lines.invoice(books.lines.get(ids[2]).line.invoice_id).lines[2:]
    assert [str(part.line.amount) for part in parts] == ["70.01", "30.00"]
