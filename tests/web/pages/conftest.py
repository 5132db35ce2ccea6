"""Real Chromium against a real server.

`page` is signed in to a server on the test's folder, where the `books` fixture is the client "books". Every
test fails on a script error, a breach of the content security policy, or a request to another host.
"""

import os
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from samples.server import serving

from kontier import Books

PATIENCE = 30_000
REFUSALS = ("status of 401", "status of 404", "status of 409", "status of 422", "net::ERR_FAILED")


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive the tests that need it
def browser():
    names = filter(
        None, (os.environ.get("KONTIER_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome")
    )
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        reason = "No Chromium on PATH. Install it, or name it in KONTIER_TEST_BROWSER."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def books(tmp_path):
    """The client "books" in the folder that `site` serves."""
    with Books(tmp_path / "books.kontier") as opened:
        yield opened


@pytest.fixture
def site(browser, tmp_path):
    with serving(tmp_path) as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """Opens a browser of its own, with these options of Playwright's. `server` is another than `site`."""
    faults = []

    def on_console(message):
        if message.type == "error" and not any(refusal in message.text for refusal in REFUSALS):
            faults.append(message.text)

    def open_page(server=site, **options):
        def on_request(request):
            # The last two are the browser's own PDF viewer.
            if not request.url.startswith((f"{server.url}/", "chrome-extension:", "chrome:")):
                faults.append(f"A request left for {request.url}")

        options = {"locale": "en-GB", "viewport": {"width": 1366, "height": 768}, **options}
        context = stack.enter_context(browser.new_context(base_url=server.url, **options))
        context.set_default_timeout(PATIENCE)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()
        page.goto(server.link)
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults


@pytest.fixture
def page(visit):
    return visit()


@pytest.fixture
def accessible():
    """Asserts that a page as it now stands has no serious axe-core finding, and fits its window."""

    def check(page):
        found = (
            Axe().run(page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
        )
        serious = [violation for violation in found if violation["impact"] in ("serious", "critical")]
        assert not [(page.url, violation["id"], violation["nodes"][0]["html"][:200]) for violation in serious]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    return check
