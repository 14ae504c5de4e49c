"""The short route, from the list of lessons to its summary."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    go_to,
    overflow,
    reload,
    serious_violations,
    settle,
    shows,
    visit,
)
from tests.browser.lessons.walking import current
from whysquared.lessons import LESSONS
from whysquared.lessons.route import ROUTE

# The place of the first stop that is in the second lesson.
BORDER = next(place for place, pair in enumerate(pairwise(ROUTE), 1) if pair[0].slug != pair[1].slug)


@pytest.fixture
def page(person):
    return person(DESKTOP)


def arrives_at(page, place):
    stop = ROUTE[place]
    page.wait_for_url(lambda url: f"/lessons/{stop.slug}?" in url and "step=" not in url)
    expect(page.locator(".route-progress")).to_have_text(f"Short route: step {place + 1} of {len(ROUTE)}")
    settle(page)
    assert current(page).get_attribute("data-step") == stop.step


def open_stop(page, server, place, flags="short"):
    visit(page, f"{server.url}/lessons/{ROUTE[place].slug}?{flags}&step={ROUTE[place].step}")
    arrives_at(page, place)


def next_step(page):
    while page.locator("[data-go=next]").inner_text() == "Show more":
        page.locator("[data-go=next]").click()
    page.locator("[data-go=next]").click()


def test_next_leads_through_every_core_step_to_the_summary(page, server):
    visit(page, f"{server.url}/lessons")
    page.get_by_role("link", name="Start the short route").click()
    for place in range(len(ROUTE)):
        arrives_at(page, place)
        assert page.locator("[data-go=back]").is_disabled() == (place == 0)
        assert not page.locator(".status.trouble").count()
        next_step(page)
    shows(page, "You have finished the short route.")
    expect(page.get_by_role("heading", level=1)).to_have_text("Why we square the errors")
    go_to(page, "Lessons")
    shows(page, "Go through it again")
    expect(page.locator("li.finished")).to_have_count(0)


def test_the_place_survives_a_reload_both_kinds_of_back_and_leaving(page, server):
    open_stop(page, server, BORDER - 1)
    next_step(page)
    arrives_at(page, BORDER)
    page.go_back()
    arrives_at(page, BORDER - 1)
    page.go_forward()
    arrives_at(page, BORDER)
    page.locator("[data-go=back]").click()
    arrives_at(page, BORDER - 1)
    reload(page)
    arrives_at(page, BORDER - 1)

    visit(page, f"{server.url}/lessons/{ROUTE[BORDER - 1].slug}?step=challenge")
    expect(page.locator(".route-progress")).to_be_hidden()
    go_to(page, "Lessons")
    page.get_by_role("link", name=f"Continue at step {BORDER}").click()
    arrives_at(page, BORDER - 1)


def test_the_whole_lesson_is_one_press_away_and_back_returns_to_the_route(page, server):
    open_stop(page, server, 1)
    page.get_by_role("link", name="See the whole lesson").click()
    expect(page.locator(".stepper li:visible")).to_have_count(len(LESSONS[ROUTE[1].slug].steps))
    settle(page)
    assert current(page).get_attribute("data-step") == ROUTE[1].step
    page.go_back()
    arrives_at(page, 1)
    expect(page.locator(".stepper ol")).to_be_hidden()


def test_a_step_off_the_route_leads_back_to_it(page, server):
    visit(page, f"{server.url}/lessons/{ROUTE[0].slug}?short&step=remember")
    shows(page, "Short route: an extra step")
    next_step(page)
    arrives_at(page, BORDER)


def test_a_clicker_follows_the_route_in_projector_mode(page, server):
    open_stop(page, server, BORDER, "projector&short")
    page.keyboard.press("PageUp")
    arrives_at(page, BORDER - 1)
    expect(page.locator("html.projector")).to_be_attached()
    page.keyboard.press("Escape")
    assert page.url.endswith("?short")


def test_skipping_to_the_end_is_not_called_finishing(person, server):
    phone = person(PHONE)
    open_stop(phone, server, len(ROUTE) - 1)
    assert (overflow(phone)[0], serious_violations(phone)) == (0, [])
    next_step(phone)
    shows(phone, "Why we square the errors")
    settle(phone)
    expect(phone.get_by_text("You have finished")).to_have_count(0)
    visited = phone.evaluate(f"JSON.parse(localStorage['whysquared.{ROUTE[-1].slug}']).visited")
    assert visited == [ROUTE[-1].step]
    expect(phone.locator(".route .button")).to_be_visible()
