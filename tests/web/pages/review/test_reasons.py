import pytest
from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import review


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    return small_firm(books)


def test_every_count_leads_to_its_postings(ids, page, accessible):
    review(page, ids[0])
    expect(page.locator(".why:visible .case mark").first).to_have_text("Kopierpapier")
    expect(page.locator(".why:visible .paths .goal")).to_contain_text("4930")
    count = page.locator(".reason a").first
    claimed = count.inner_text()
    count.click()
    dialog = page.locator("dialog[open]")
    expect(dialog.locator(".pager")).to_contain_text(f"1–50 of {claimed}")
    dialog.get_by_role("link", name="Next").click()
    expect(dialog.locator(".pager")).to_contain_text(f"51–100 of {claimed}")
    accessible(page)
