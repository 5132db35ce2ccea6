import pytest
from playwright.sync_api import expect
from samples.ledger import add, history, open_invoices, small_firm
from samples.workbench import CLIENT, heading, review

from kontier.domain.suggestions import Condition, Path
from kontier.wording.reasons import Wording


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


def test_no_reason_shows_the_internal_pattern(books, ids, page):
    rows = (
        f"S{n};2024-03-{n:02};Werk{chr(96 + n)};Rundstahl 42CrMo4 {n} mm;{n}.00;3000" for n in range(1, 25)
    )
    add(books, history(*rows, name="steel.csv"))
    add(books, open_invoices("S;2025-01-10;Neuling;Rundstahl 42CrMo4 80 mm;5.00", name="new.csv"))
    review(page, ids[3] + 25)
    expect(page.locator(".why:visible .stop", has_text="Same wording")).to_contain_text("42CrMo4 80 mm")
    page.goto(f"{CLIENT}/postings?account=3000&path=pattern&value=rundstahl %23crmo%23 %23 mm")
    heading(page, "A text like 'Rundstahl 42CrMo4 24 mm'")
    pattern = Condition(Path.PATTERN, "rundstahl #crmo# #,# mm")
    assert Wording().conditions([pattern]) == "A text like 'rundstahl …crmo… … mm'"
