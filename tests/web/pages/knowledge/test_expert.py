from playwright.sync_api import expect
from samples.workbench import dialog_from, expect_notice, open_tab, press

from kontier.domain.knowledge import ExpertRule


def test_a_rule_is_written_with_its_preview_changed_and_removed(books, ids, page, accessible):
    open_tab(page, "")
    dialog = dialog_from(page, "New rule")
    dialog.get_by_label("Book to account").fill("4650")
    dialog.get_by_label("Words in the text").fill("Kopierpapier")
    expect(dialog).to_contain_text("120 past lines were booked differently")
    accessible(page)
    press(dialog, "Save the rule")
    expect_notice(page, "Rule 1 was saved.")
    assert books.review.advice([ids[0]])[ids[0]].suggestions[0].account == "4650"
    books.accounts.close("4650", "4920")
    page.reload()
    expect(page.locator("tbody")).to_contain_text("Inactive")
    accessible(page)
    dialog = dialog_from(page, "kopierpapier")
    expect(dialog).to_contain_text("The account's successor is 4920.")
    dialog.get_by_label("Book to account").fill("4920")
    dialog.get_by_label("Note").fill("By order")
    press(dialog, "Save the rule")
    expect(page.locator("tbody").first).to_contain_text("By order")
    press(page, "Remove")
    press(page, "Confirm")
    expect_notice(page, "Rule 1 was removed.")
    assert not books.expert.list()


def test_rules_go_out_as_a_table_and_come_back(books, ids, page, accessible):
    books.expert.add(ExpertRule("4650", ("aquarium",)))
    open_tab(page, "")
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    books.expert.remove(1)
    dialog = dialog_from(page, "Import rules")
    dialog.get_by_label("Table of rules").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": b"account;topics\n9999;x\n"}
    )
    press(dialog, "Import rules")
    expect(dialog.get_by_role("alert")).to_contain_text("9999")
    accessible(page)
    dialog.get_by_label("Table of rules").set_input_files(download.value.path())
    press(dialog, "Import rules")
    expect_notice(page, "Rules added: 1.")
    assert [listed.rule.topics for listed in books.expert.list()] == [("aquarium",)]
