import pytest
from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import CLIENT, review, step


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    return small_firm(books)


def accounts(books, ids):
    return [stored.line.account for stored in books.lines.by_ids(ids)]


def test_the_trail_keeps_what_was_shown_not_what_came_later(books, ids, page, accessible):
    review(page, ids[0])
    books.review.decide(ids[1], "4920", user="Bea")
    step(page, "Enter")
    entry = books.review.trail(line_id=ids[0]).items[0]
    assert (entry.action, entry.advice.suggestions[0].account) == ("accept", "4930")
    page.goto(f"{CLIENT}/trail")
    page.locator("tbody summary").first.click()
    expect(page.locator("tbody tr").first).to_contain_text("earlier lines went to 4930")
    page.get_by_role("button", name="Undo").first.click()
    accessible(page)
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    assert accounts(books, ids)[:2] == ["", "4920"]
