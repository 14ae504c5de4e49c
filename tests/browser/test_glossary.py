"""A term shows its meaning where it stands."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import DESKTOP, PHONE, PROJECTOR, go_to, serious_violations, settle, visit
from tests.browser.lessons.walking import current
from whysquared.glossary import TERMS


def meaning(page):
    return page.get_by_role("tooltip")


def test_a_tap_opens_a_meaning_and_another_tap_closes_it(person, server):
    phone = person(PHONE, has_touch=True)
    visit(phone, f"{server.url}/derivation")
    term = phone.get_by_role("button", name="residual", exact=True)
    term.tap()
    expect(meaning(phone)).to_contain_text("The observed value minus the predicted value")
    expect(term).to_have_attribute("aria-expanded", "true")
    assert serious_violations(phone) == []
    meaning(phone).tap()
    expect(meaning(phone)).to_be_visible()
    term.tap()
    expect(meaning(phone)).to_have_count(0)
    term.tap()
    phone.get_by_role("heading", level=1).tap()
    expect(meaning(phone)).to_have_count(0)
    term.tap()
    phone.evaluate("scrollTo(0, 600)")
    expect(meaning(phone)).to_have_count(0)


def test_keys_and_a_mouse_open_it_and_a_screen_reader_needs_neither(person, server):
    page = person(DESKTOP)
    visit(page, f"{server.url}/derivation")
    first, second = page.locator(".defined").all()[:2]
    expect(first).to_have_accessible_description(re.compile("A number in the prediction"))
    page.locator("main").focus()
    page.keyboard.press("Tab")
    expect(meaning(page)).to_contain_text("Coefficient")
    page.keyboard.press("Escape")
    expect(meaning(page)).to_have_count(0)
    page.keyboard.press("Space")
    expect(meaning(page)).to_contain_text("Coefficient")
    page.keyboard.press("Tab")
    expect(meaning(page)).to_contain_text("Residual")
    expect(second).to_be_focused()
    page.keyboard.press("Escape")

    first.hover()
    expect(meaning(page)).to_contain_text("Coefficient")
    meaning(page).hover()
    page.wait_for_timeout(500)
    expect(meaning(page)).to_be_visible()
    page.mouse.move(5, 400)
    expect(meaning(page)).to_have_count(0)


@pytest.mark.parametrize("viewport", [PHONE, {"width": 667, "height": 320}])
def test_no_meaning_is_clipped_or_covers_its_term(person, server, viewport):
    page = person(viewport)
    visit(page, f"{server.url}/summary")
    for question in page.locator("main summary").all():
        question.click()
    for term in page.locator(".defined").all():
        term.press("Tab")
        page.keyboard.press("Shift+Tab")
        box, own = meaning(page).bounding_box(), term.bounding_box()
        assert 0 <= box["x"] <= viewport["width"] - box["width"]
        assert 0 <= box["y"] <= viewport["height"] - box["height"]
        assert box["y"] >= own["y"] + own["height"] or box["y"] + box["height"] <= own["y"]


def test_on_a_phone_no_meaning_covers_next(person, server):
    phone = person(PHONE, has_touch=True)
    visit(phone, f"{server.url}/lessons/by-eye?step=squares")
    term, stepper = current(phone).locator(".defined").first, phone.locator(".stepper")
    term.tap()
    height = meaning(phone).bounding_box()["height"]
    # A shorter window brings the buttons nearer to the term.
    for shorter in range(0, 200, 20):
        phone.set_viewport_size(PHONE | {"height": PHONE["height"] - shorter})
        phone.evaluate("new Promise(requestAnimationFrame)")
        own, floor = term.bounding_box(), stepper.bounding_box()["y"]
        if own["y"] + own["height"] > floor:
            break
        assert meaning(phone).bounding_box()["y"] + height <= floor + 1


def test_on_a_projector_escape_closes_only_the_meaning_and_the_clicker_still_works(person, server):
    page = person(PROJECTOR)
    visit(page, f"{server.url}/lessons/by-eye?projector&step=squares")
    term = current(page).locator(".defined").first
    term.click()
    expect(meaning(page)).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(meaning(page)).to_have_count(0)
    expect(page.locator("html.projector")).to_be_attached()
    term.click()
    page.keyboard.press("ArrowRight")
    expect(current(page)).not_to_have_attribute("data-step", "squares")
    expect(meaning(page)).to_have_count(0)


def test_the_glossary_is_in_the_menu_and_leads_to_a_step(person, server):
    page = person(PHONE)
    visit(page, server.url)
    go_to(page, "Glossary")
    expect(page.locator("dt")).to_have_count(len(TERMS))
    page.locator("#leverage a").click()
    page.wait_for_selector("body[data-script=lesson][data-ready]")
    settle(page)
    assert current(page).get_attribute("data-step") == TERMS["leverage"].seen.split("/")[1]
