from decimal import Decimal

import pytest
from playwright.sync_api import expect
from samples.einvoices import ubl
from samples.ledger import add, history, open_invoices, table, totals
from samples.workbench import CLIENT, choose_files, dialog_from, expect_notice, press, review

from kontier import Source
from kontier.domain.coding import Part

FIRM = "Musterbüro Bedarf GmbH"


def row(number="RE-4711", day="03-14", amount="100.00"):
    return open_invoices(f"{number};2025-{day};{FIRM};Toner;{amount}")


def states(books):
    return [document.state for document in books.entries.list().items]


def undo(page):
    press(page.locator("#last-match"), "Undo")
    press(page.locator("#confirmation"), "Confirm")
    expect_notice(page, "Undone")


def test_one_key_joins_a_decided_pair_and_the_old_address_leads_on(books, page):
    add(books, row(), row(day="03-16"))
    books.accounts.add("4930", "Bürobedarf")
    for line in books.suggestions.open_lines():
        books.review.decide(line.id, "4930")
    page.goto(CLIENT)
    page.get_by_role("link", name="Settle the flags").click()
    page.get_by_role("link", name="RE-4711").first.click()
    expect(page).to_have_url(f"{CLIENT}/entries/2")
    expect(page.locator('[data-fact="date"] mark')).to_have_count(2)
    expect(page.locator('[aria-keyshortcuts="Y"]')).to_contain_text("The same invoice: keep one")
    page.wait_for_load_state()
    page.keyboard.press("y")
    expect_notice(page, "is ready")
    page.goto(f"{CLIENT}/entries/2")
    expect(page).to_have_url(f"{CLIENT}/entries/1")
    expect(page.locator("#records tbody tr")).to_have_count(2)
    undo(page)
    assert states(books) == ["held", "held"]


def test_the_review_goes_on_when_the_answer_takes_its_line_away(books, page):
    add(books, history("H-1;2025-01-10;Tank Fiktiv;Diesel;70.00;4530"), row(), row(day="03-16"))
    review(page, books.entries.list().items[1].stored.lines[0].line.id)
    expect(page.locator(".comparison")).to_be_visible()
    page.keyboard.press("y")
    expect_notice(page, "is open")
    expect(page.locator(".subject h2")).to_have_text("Toner")
    assert states(books) == ["open"]
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator("#done")).to_contain_text("Undone")
    assert states(books) == ["held", "held"]


@pytest.mark.parametrize("role", ["journal", "history"])
def test_the_ledgers_posting_is_compared_linked_and_unlinked(books, page, role):
    add(books, row())
    add(books, totals(f"RE-4771;2025-03-15;{FIRM};4930;100.00"), role=role)
    page.goto(f"{CLIENT}/entries/1")
    expect(page.locator(".comparison")).to_contain_text(f"What the ledger has ({role.title()})")
    press(page, "The ledger has it: do not export")
    expect_notice(page, "in ledger")
    dialog = dialog_from(page, "Unlink from the ledger")
    expect(dialog).to_contain_text("will be exported")
    assert states(books) == ["in ledger"]
    press(dialog, "Confirm")
    expect_notice(page, "will be exported")
    page.get_by_role("link", name="Link to an entry").click()
    dialog = dialog_from(page, "Compare")
    expect(dialog).to_contain_text("will not be exported")
    press(dialog, "Confirm")
    expect_notice(page, "will not be exported")
    assert states(books) == ["in ledger"]


def test_a_record_is_detached_and_found_again_by_search(books, page, accessible):
    add(
        books, row(), Source("a.xml", ubl([("Toner", "100.00")], number="RE-4711")), row("X-2", amount="5.00")
    )
    page.goto(f"{CLIENT}/entries/1")
    expect(page.locator("#records").get_by_role("link", name="a.xml")).to_be_visible()
    press(dialog_from(page, "Detach"), "Confirm")
    expect(page.locator("#records tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Join with another").click()
    page.get_by_role("searchbox").fill("4711")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    dialog = dialog_from(page, "Compare")
    accessible(page)
    press(dialog, "Confirm")
    expect(page.locator("#records")).to_contain_text("Matched by a person")
    page.set_viewport_size({"width": 390, "height": 800})
    accessible(page)


def test_an_overlap_is_one_question_that_the_import_and_the_overview_lead_to(books, page, accessible):
    one, other = (
        table("supplier;description;amount", *(f"Firma;{text};5.00" for text in texts.split()), name=name)
        for name, texts in (("a.csv", "toner rent phone"), ("b.csv", "rent phone paper"))
    )
    add(books, one)
    page.goto(f"{CLIENT}/import")
    choose_files(page, other)
    page.locator("main button.primary", has_text="Import").click()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#overlaps tbody tr")).to_have_count(2)
    page.goto(CLIENT)
    page.get_by_role("link", name="1 pair of files may overlap").click()
    accessible(page)
    press(page, "The files overlap: keep each row once")
    expect(page.locator("#last-match")).to_be_visible()
    assert states(books) == ["open"] * 4
    undo(page)
    page.goto(f"{CLIENT}/entries/{books.entries.list('held').items[-1].stored.id}")
    press(page, "The files overlap: keep each row once")
    undo(page)
    assert len(states(books)) == 6


def test_the_review_stays_on_the_surviving_document(books, page):
    add(books, open_invoices("T-1;2025-01-10;Tank Fiktiv;Diesel;7000.00"), row(), row(day="03-16"))
    kept, copy = (books.entries.get(key).stored.lines[0].line.id for key in (2, 3))
    review(page, copy)
    expect(page.locator(".comparison")).to_be_visible()
    page.keyboard.press("y")
    expect_notice(page, "is open")
    assert f"line={kept}" in page.url
    expect(page.locator(".subject h2")).to_have_text("Toner")


def test_a_joins_preview_marks_differing_accounts_and_names_the_copy(books, page):
    add(books, row(), row(day="03-16"))
    for number in ("4930", "4985"):
        books.accounts.add(number, "Bedarf")
    books.review.decide(1, "4930")
    books.review.decide(2, coding=[Part("4985", Decimal(10)), Part("4930")])
    page.goto(f"{CLIENT}/entries/2/matches/join?other=1")
    expect(page.locator('[data-fact="lines"] mark')).to_have_text(["4985 + 4930 (differs)", "4930 (differs)"])
    expect(page.locator("p", has_text="counts as a copy")).to_contain_text("16")
