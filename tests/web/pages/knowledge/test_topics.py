from playwright.sync_api import expect
from samples.workbench import SLOW, expect_notice, open_tab, press


def test_a_topic_is_blocked_and_the_search_stays(books, ids, page, accessible):
    open_tab(page, "/topics?text=kopier")
    press(page.locator("tbody"), "Block")
    expect_notice(page, "“kopierpapier” no longer counts as evidence.")
    expect(page.get_by_role("searchbox")).to_have_value("kopier", timeout=SLOW)
    accessible(page)
    press(page, "Take back")
    expect_notice(page, "like any other word again")
    page.get_by_label("Word or phrase").fill("Auf Probe")
    press(page, "Add")
    expect_notice(page, "“auf probe” is now a topic.")
    assert [(topic.text, topic.added) for topic in books.topics.list(chosen=True).items] == [
        ("auf probe", True)
    ]
