from playwright.sync_api import expect
from samples.ledger import add, history
from samples.workbench import dialog_from, expect_notice, open_tab, press


def test_a_suppliers_history_is_shown_and_its_spellings_are_merged(books, ids, page, accessible):
    add(
        books, history("X;2024-12-30;Papier Beispiel KG;Stifte;3.00;4930", "Y;2024-12-30;PB;Stifte;3.00;4650")
    )
    open_tab(page, "/suppliers/alike")
    accessible(page)
    press(page, "Merge")
    expect(page.get_by_text("“Papier Beispiel KG” with 1 invoice becomes a spelling of")).to_be_visible()
    accessible(page)
    press(page, "Merge")
    expect_notice(page, "Merged Papier Beispiel KG into Papier Beispiel GmbH.")
    open_tab(page, "/suppliers")
    dialog = dialog_from(page, "Papier Beispiel GmbH")
    expect(dialog.locator("tbody tr")).to_contain_text(["121"])
    accessible(page)
    dialog.get_by_label("Creditor").fill("70001")
    press(dialog, "Save")
    expect_notice(page, "Papier Beispiel GmbH was saved.")
    dialog = dialog_from(page, "Papier Beispiel GmbH")
    dialog.get_by_label("Another supplier").fill("PB")
    press(dialog, "Merge")
    expect(page.get_by_text("“PB” with 1 invoice")).to_be_visible()
    press(page, "Merge")
    expect_notice(page, "Merged PB into")
    supplier = books.suppliers.get("PB")
    assert (supplier.party.creditor, supplier.spellings) == ("70001", ("PB", "Papier Beispiel KG"))
    dialog = dialog_from(page, "Papier Beispiel GmbH")
    press(dialog.get_by_role("row").filter(has_text="PB"), "Separate again")
    press(page, "Confirm")
    expect_notice(page, "Undone: “PB”")
    assert books.suppliers.get("PB").invoices == 1
