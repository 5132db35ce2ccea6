import pytest
from playwright.sync_api import expect
from samples.knowledge import changed_practice
from samples.workbench import expect_notice, open_tab, press


@pytest.mark.parametrize(("button", "rules"), [("Accept the rule", 1), ("Dismiss", 0)])
def test_a_proposal_is_accepted_or_dismissed(books, page, accessible, button, rules):
    changed_practice(books)
    proposed = books.expert.weak_accounts()[0].proposals[0]
    open_tab(page, "/weak")
    accessible(page)
    press(page, button)
    expect_notice(page, "was saved" if rules else "will not come back")
    expect(page.locator(f'form[action*="{proposed.key}"]')).to_have_count(0)
    assert len(books.expert.list()) == rules
