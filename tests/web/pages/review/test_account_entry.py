"""Keys mean the same at any speed. Requests are held back and keys are dated, so that nothing is timed."""

import pytest
from playwright.sync_api import expect
from samples.ledger import small_firm
from samples.workbench import expect_detail, held, review, step


@pytest.fixture
def ids(books):
    """Three open lines of paper on one invoice, and an aquarium."""
    ids = small_firm(books)
    for number, name in (("3100", "Fremdleistungen"), ("3023", "Waren 23"), ("4660", "Reisekosten")):
        books.accounts.add(number, name)
    return ids


def booked(books):
    return [entry.account for entry in reversed(books.review.trail(user="tester").items) if entry.line_id]


def expect_refusal(page, books, account):
    expect(page.get_by_role("alert")).to_contain_text(f'There is no account "{account}"')
    assert booked(books) == []


def test_a_number_typed_slowly_is_that_number(books, ids, page):
    review(page, ids[3])
    session = page.context.new_cdp_session(page)
    for minute, digit in enumerate("3100"):
        key = {"key": digit, "timestamp": 4_000_000_000 + 60 * minute}
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": digit, **key})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})
    step(page, "Enter")
    assert booked(books) == ["3100"]


def test_two_digits_are_a_number_and_never_completed(books, ids, page):
    review(page, ids[3])
    page.keyboard.type("23")
    expect(page.locator("#completions")).to_contain_text("3023")
    page.keyboard.press("Enter")
    expect_refusal(page, books, "23")


@pytest.mark.parametrize("keys", [("2", "Space"), ("2", "Escape", "3")])
def test_changing_ones_mind_between_suggestions(books, ids, page, keys):
    review(page, ids[0])
    third = page.locator('[name="account"]').nth(2).get_attribute("value")
    step(page, *keys, "Enter")
    assert booked(books) == [third]


def test_tab_takes_only_an_account_that_the_arrows_reached(books, ids, page):
    review(page, ids[3])
    page.keyboard.type("466")
    expect(page.locator("#completions")).to_contain_text("4660")
    page.keyboard.press("Tab")
    expect(page.locator("#other")).to_have_value("466")
    page.keyboard.type("466")
    page.keyboard.press("ArrowDown")
    expect(page.locator('#completions [aria-selected="true"]')).to_contain_text("4660")
    page.keyboard.press("Tab")
    expect(page.locator("#other")).to_have_value("4660")


def test_a_name_is_not_booked_before_its_account_is_shown(books, ids, page):
    review(page, ids[3])
    with held(page, "/complete/"):
        page.keyboard.type("areise\n\n")
    expect(page.locator("#other")).to_have_value("4660")
    expect(page.locator(".posted")).to_contain_text("Reisekosten")
    assert booked(books) == []


@pytest.mark.parametrize("first_keys", ["\n", "cK1\n"])
def test_keys_typed_during_a_save_reach_the_next_line_but_do_not_book_it(books, ids, page, first_keys):
    review(page, ids[0])
    with held(page, "/decide"):
        page.keyboard.type(first_keys + "3100\n")
    expect(page.locator("#other")).to_have_value("3100")
    assert booked(books) == ["4930"]
    step(page, "Enter")
    assert booked(books) == ["4930", "3100"]


def test_a_cost_centre_typed_across_a_save_is_no_account(books, ids, page):
    review(page, ids[0])
    with held(page, "/decide"):
        page.keyboard.type("\nc31")
    expect(page.get_by_label("Cost centre", exact=True)).to_have_value("31")
    page.keyboard.type("00")
    step(page, "Enter")
    entry = books.review.trail().items[0]
    assert (entry.account, entry.cost_centre) == ("4930", "3100")


def test_typing_two_lines_ahead_stops_the_keys(books, ids, page):
    review(page, ids[0])
    with held(page, "/decide"):
        page.keyboard.type("\n3100\n46")
    expect(page.locator("#done")).to_contain_text("1 line booked")
    page.keyboard.type("60\n")
    expect(page.locator("#interruption")).to_be_visible()
    step(page, "Escape", "p")
    assert booked(books) == ["4930", ""]


def test_the_rest_of_a_number_does_not_act_on_a_line_whose_save_failed(books, ids, page):
    review(page, ids[0])
    with held(page, "/decide", fail=True):
        page.keyboard.type("\n302")
    expect(page.locator("#interruption")).to_be_visible()
    page.keyboard.type("3\n")
    step(page, "Escape", "Enter")
    assert booked(books) == ["4930"]


def test_enter_before_the_summary_is_there_books_nothing(books, ids, page):
    review(page, ids[3])
    with held(page, "/sure"):
        page.keyboard.press("Shift+A")
        page.keyboard.press("Enter")
    expect(page.locator("dialog[open]")).to_contain_text("Accept 3 lines")
    assert booked(books) == []


def test_a_reason_typed_before_its_dialog_is_text(books, ids, page):
    review(page, ids[3])
    with held(page, "/exclude"):
        page.keyboard.type("xprivat")
    expect(page.locator("dialog[open] :focus")).to_have_value("privat")
    assert booked(books) == []


def test_a_new_account_takes_the_suggestions_place(books, ids, page):
    review(page, ids[3])
    page.locator("#other").fill("4984")
    page.get_by_role("link", name="New account").click()
    expect(page.get_by_label("Account number")).to_have_value("4984")
    page.get_by_label("Account number").fill("4985")
    page.keyboard.press("Enter")
    expect(page.locator("#other")).to_have_value("4985")
    step(page, "Enter")
    assert books.lines.get(ids[3]).line.account == "4985"


def test_without_the_network_the_highlight_stays_with_the_line(ids, page):
    review(page, ids[3])
    with held(page, "/detail", fail=True):
        page.keyboard.press("ArrowDown")
    expect(page.locator("#toasts")).to_contain_text("Kontier does not answer")
    expect(page.locator(".queued[aria-current]")).to_contain_text("Aquarium")
    expect_detail(page, "Aquarium")
