import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import DESKTOP, launch, watched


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
