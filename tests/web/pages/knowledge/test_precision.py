from playwright.sync_api import expect
from samples.workbench import expect_notice, open_tab, press


def test_the_precision_is_typed_in_the_local_format(books, ids, visit, accessible):
    page = visit(locale="de-DE")
    open_tab(page, "/precision")
    page.get_by_label("Anteil der sicheren").fill("100")
    press(page, "Speichern")
    expect(page.get_by_role("alert")).to_contain_text("Wählen Sie einen Wert von 50 % bis 99,9 %.")
    accessible(page)
    page.get_by_label("Anteil der sicheren").fill("99,5 %")
    press(page, "Speichern")
    expect_notice(page, "99,5")
    assert books.suggestions.precision() == 0.995
