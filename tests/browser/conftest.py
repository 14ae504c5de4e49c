from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import DESKTOP, PHONE, launch, watched

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    # Playwright holds an event loop while it lives, so it must be gone before any async test runs.
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A fresh profile. Any script or console error fails the test."""
    with watched(browser, viewport=DESKTOP) as page:
        yield page


@pytest.fixture
def person(browser):
    """Opens another browser. Its `requests` are the addresses that it has asked for."""
    with ExitStack() as stack:

        def another(viewport=PHONE, **options):
            page = stack.enter_context(watched(browser, viewport=viewport, **options))
            page.requests = []
            page.on("request", lambda request: page.requests.append(request.url))
            # The axes are not under test, and parsing Plotly in every browser would take most of the time.
            page.route("**/plotly.min.js", lambda route: route.fulfill(content_type="text/javascript"))
            return page

        yield another
