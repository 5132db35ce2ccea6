"""Actions and expectations that the browser tests share."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from kontier import Source

CLIENT = "/c/books"
KNOWLEDGE = f"{CLIENT}/knowledge"
SLOW = 60_000


def choose_files(page, *sources: Source):
    button = page.get_by_role("button", name="Choose files")
    button.wait_for()
    page.wait_for_load_state()  # the button does nothing until its script has come
    with page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(
        [{"name": source.name, "mimeType": "text/plain", "buffer": source.content} for source in sources]
    )


def heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def expect_detail(page, text):
    expect(page.locator(".subject h2")).to_have_text(text)


def step(page, *keys):
    """Press the keys, and wait until the last has replaced the line in detail."""
    before = page.locator("#detail").element_handle()
    for key in keys:
        page.keyboard.press(key)
    before.wait_for_element_state("hidden")


def open_dialog(page, key):
    page.keyboard.press(key)
    dialog = page.locator("dialog[open]")
    expect(dialog).to_be_visible()
    return dialog


def review(page, line_id=0):
    page.goto(f"{CLIENT}/review?line={line_id}")
    page.wait_for_selector("#detail")  # on a slow machine, the progress of learning comes first
    page.wait_for_load_state()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def dialog_from(page, link):
    page.get_by_role("main").get_by_role("link", name=link).first.click()
    dialog = page.locator("dialog[open]")
    expect(dialog).to_be_visible()
    return dialog


def expect_notice(page, text):
    expect(page.locator("#toasts")).to_contain_text(text, timeout=SLOW)


def open_tab(page, tab):
    assert page.goto(KNOWLEDGE + tab).ok
    expect(page.locator("[data-poll]")).to_have_count(0, timeout=SLOW)
    page.wait_for_load_state()


@contextmanager
def held(page, pattern, *, fail=False):
    """Hold back the requests whose address matches. Afterwards they go through, or `fail`."""
    routes, address = [], re.compile(pattern)
    is_holding = True
    page.route(address, lambda route: routes.append(route) if is_holding else route.continue_())
    yield
    while not routes:
        page.evaluate("0")  # lets Playwright deliver the request
    is_holding = False
    for route in routes:
        route.abort() if fail else route.continue_()
