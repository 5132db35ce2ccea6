from playwright.sync_api import expect
from samples.ledger import add, history
from samples.workbench import CLIENT, SLOW, expect_notice, open_tab, press

from kontier.web.jobs import MAX_FINISHED_PER_USER


def test_suspected_misbookings_are_rebooked_or_confirmed(books, ids, page, accessible):
    add(
        books,
        history(
            "X;2024-06-15;Telefon Muster AG;Mobilfunk;33.00;4650",
            "Y;2024-07-15;Gasthof Fiktiv;Bewirtung;35.00;4930",
        ),
    )
    open_tab(page, "/audit")
    press(page, "Start the check")
    expect(page.get_by_role("heading", name="2 findings")).to_be_visible(timeout=SLOW)
    for _ in range(MAX_FINISHED_PER_USER + 2):
        assert page.request.get(f"{CLIENT}/review").ok
    page.reload()
    expect(page.get_by_text("Checked: 362")).to_contain_text(str(books.findings.open().at.astimezone().year))
    accessible(page)
    press(page.locator("tr", has_text="Mobilfunk"), "Rebook")
    expect_notice(page, "Rebooked to 4920")
    press(page, "It is right")
    expect(page.get_by_text("Nothing looks wrong")).to_be_visible()
    assert not books.evaluation.audit().findings
    page.goto(f"{CLIENT}/trail")
    expect(page.locator("tbody tr")).to_contain_text(["The line is right on account 4930", "before: 4650"])
