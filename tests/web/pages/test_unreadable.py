"""Tables that still need a choice, and the page of unreadable files."""

from playwright.sync_api import expect
from samples.einvoices import ubl
from samples.ledger import table
from samples.workbench import CLIENT, choose_files, dialog_from, expect_notice, heading, press

from kontier import Source

AMBIGUOUS = table("invoice_id;date;supplier;description;amount", "B-1;03/04/2025;Acme;Pens;5.00")


def test_a_table_that_needs_a_choice_is_never_lost(books, page):
    books.imports.create_books()
    page.goto(f"{CLIENT}/import")
    choose_files(page, AMBIGUOUS, Source("invoice.xml", ubl()))
    heading(page, "Check before importing")
    page.wait_for_load_state()
    press(page, "Import now")
    expect(page.get_by_role("alert")).to_contain_text("cannot be read yet")
    assert not books.imports.list().total

    page.get_by_label("Import without it").check()
    press(page, "Import now")
    heading(page, "Import finished")
    page.get_by_role("link", name="Unreadable files").click()
    page.wait_for_load_state()
    press(page, "Try again")
    page.get_by_label("Order of dates").select_option("dmy")
    press(page, "Import now")
    heading(page, "Import finished")
    assert (books.entries.list().total, books.unreadable.list().total) == (2, 0)


def test_a_file_is_downloaded_dismissed_and_listed_again(books, page, accessible):
    books.imports.add([Source("invoice.xml", ubl()), Source("cut.xml", b"<Invoice><ID>")])
    page.goto(f"{CLIENT}/import/1")
    expect(page.locator("[data-unreadable]")).to_contain_text("cut.xml")
    page.goto(f"{CLIENT}/entries")
    page.get_by_role("link", name="1 file could not be read").click()
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == b"<Invoice><ID>"
    dialog_from(page, "Dismiss …").get_by_label("Why nothing is missing").fill("Sent again")
    page.keyboard.press("Enter")
    expect_notice(page, "cut.xml is dismissed.")
    page.get_by_role("link", name="Dismissed").click()
    page.wait_for_load_state()
    press(page, "List it again")
    expect_notice(page, "cut.xml is listed again.")
    assert books.unreadable.list().total == 1
