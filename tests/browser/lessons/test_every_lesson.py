"""What holds for each step of each lesson."""

import pytest

from tests.browser.driving import (
    PHONE,
    PROJECTOR,
    overflow,
    press,
    serious_violations,
    settle,
    visit,
    watched,
)
from tests.browser.lessons.walking import advance, current
from whysquared.lessons import LESSONS

pytestmark = pytest.mark.parametrize("slug", LESSONS)

CUT_OFF = """() => [...document.querySelectorAll(".steps, .working, .dock, .option, .stepper")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1
        || (part.matches(".steps") && part.scrollHeight > part.clientHeight))
    .map((part) => `${part.className}: ${part.innerText.slice(0, 60)}`)"""
UNFILLED = """() => [...document.querySelectorAll("[data-value]")]
    .filter((slot) => slot.checkVisibility() && !slot.textContent).map((slot) => slot.dataset.value)"""


def test_a_clicker_shows_every_step_whole_on_a_projector(browser, server, slug):
    with watched(browser, viewport=PROJECTOR) as page:
        visit(page, f"{server.url}/lessons/{slug}?projector")
        while True:
            name = current(page).get_attribute("data-step")
            for option in [None, *current(page).locator(".option").all()]:
                if option:
                    option.click()
                assert (name, overflow(page), page.evaluate(CUT_OFF)) == (name, [0, 0], [])
            assert (name, page.evaluate(UNFILLED)) == (name, [])
            assert not page.locator(".status.trouble").count()
            for chart in page.locator(".area > canvas").all():
                assert len(chart.get_attribute("aria-label").partition(". ")[2]) > 10, name
            if name == "remember":
                break
            page.keyboard.press("PageDown")
            settle(page)


def test_every_step_fits_a_phone_and_is_accessible_in_the_dark(browser, server, slug):
    with watched(browser, viewport=PHONE, has_touch=True, color_scheme="dark") as page:
        visit(page, f"{server.url}/lessons/{slug}")
        seen = set()
        while True:
            name = current(page).get_attribute("data-step")
            assert (name, overflow(page)[0], page.evaluate(CUT_OFF)) == (name, 0, [])
            if name not in seen:
                page.evaluate("scrollTo(0, 0)")
                assert (name, serious_violations(page)) == (name, [])
            seen.add(name)
            if not advance(page):
                break


def test_the_last_scene_opens_in_the_explorer_or_the_lab(page, server, slug):
    visit(page, f"{server.url}/lessons/{slug}?step=remember")
    press(page, page.locator("[data-onward]").inner_text())
    page.wait_for_selector("body:not([data-script=lesson])[data-ready]")
    settle(page)
    assert page.locator(".chart").count()
    assert not page.locator(".status.trouble").count()
