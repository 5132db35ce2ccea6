from playwright.sync_api import expect
from samples.ledger import add, history
from samples.workbench import dialog_from, open_tab


def test_a_learned_rules_counts_lead_to_its_postings(books, ids, page, accessible):
    add(books, history("X;2024-12-30;Gasthof Fiktiv;Kopierpapier;3.00;4650"))
    open_tab(page, "/learned?word=kopierpapier&kind=topic&account=4930")
    accessible(page)
    dialog = dialog_from(page, "120")
    expect(dialog).to_contain_text("1–50 of 120")
    accessible(page)
    dialog.get_by_role("link", name="Differ (1)").click()
    expect(dialog.locator("tbody tr")).to_contain_text(["Gasthof Fiktiv"])
