"""What people do in the workbench, for the tests in a browser."""

from playwright.sync_api import expect

from kontier import Source

CLIENT = "/c/books"


def choose_files(page, *sources: Source):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(
        [{"name": s.name, "mimeType": "text/plain", "buffer": s.content} for s in sources]
    )


def heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def on_desk(page, text):
    expect(page.locator(".subject h2")).to_have_text(text)


def step(page, *keys):
    """Press keys of which the last brings a new desk."""
    before = page.locator("#desk").element_handle()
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
    page.wait_for_selector("#desk")  # on a slow machine, the progress of learning comes first
    page.wait_for_load_state()
