from playwright.sync_api import expect
from samples.workbench import dialog_from, expect_notice, open_tab, press


def test_an_account_is_described_closed_with_a_successor_and_renumbered(books, ids, page, accessible):
    open_tab(page, "/accounts")
    dialog = dialog_from(page, "New account")
    dialog.get_by_label("Account number").fill("0480")
    dialog.get_by_label("Handbook text").fill("Aquarium\nZierfische")
    press(dialog, "Save")
    expect_notice(page, "Account 0480 was saved.")
    open_tab(page, "/accounts?text=4930")
    dialog = dialog_from(page, "Edit")
    accessible(page)
    dialog.get_by_label("Successor").fill("0480")
    dialog.get_by_label("Name", exact=True).click()
    press(dialog, "Close the account")
    expect(page.locator("tbody")).to_contain_text("Closed → 0480")
    accessible(page)
    open_tab(page, "/accounts?text=zierfische")
    dialog = dialog_from(page, "Edit")
    dialog.get_by_label("New account number").fill("0481")
    press(dialog, "Renumber")
    press(page, "Confirm")
    expect_notice(page, "Account 0480 now has the number 0481.")
    assert books.accounts.get("0481").description == "Aquarium\nZierfische"
    assert books.review.advice([ids[0]])[ids[0]].suggestions[0].account == "0481"


def test_an_accounts_kind_and_deductible_share_are_corrected(books, ids, page, accessible):
    open_tab(page, "/accounts?text=4930")
    dialog = dialog_from(page, "Edit")
    dialog.get_by_label("Kind of account").select_option("fixed asset")
    dialog.get_by_label("Deductible VAT").fill("40 %")
    press(dialog, "Apply")
    expect(page.locator("tbody")).to_contain_text("40.0% of the VAT is deducted")
    accessible(page)
    assert books.accounts.get("4930").kind == "fixed asset"
