"""Work survives links, a slow or absent server, and one gesture cutting across another."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import centre, coefficients, drag, enter, forgive, hold_back, press, settle, visit
from tests.browser.lessons.walking import current
from whysquared.scene import BuiltIn, Scene
from whysquared.scene.links import to_fragment

ENGEL = to_fragment(Scene(data=BuiltIn(name="engel")))
ENGEL_LINE = pytest.approx([147.4754, 0.485178], rel=1e-6)


@pytest.fixture
def edited(page, server):
    visit(page, server.url)
    press(page, "add-outlier")
    page.line = coefficients(page)
    return page


def undo_all(page):
    """How many presses it takes."""
    presses = 0
    while page.get_by_role("button", name="Undo").is_enabled():
        page.get_by_role("button", name="Undo").dispatch_event("click")
        presses += 1
    return presses


@pytest.mark.parametrize("from_page", ["", "teach"])
def test_undo_brings_back_the_scene_that_a_link_replaced(edited, server, from_page):
    if from_page:
        visit(edited, f"{server.url}/{from_page}")
    edited.goto(f"{server.url}/#{ENGEL}")
    expect(edited.locator("[data-value=equation]")).to_contain_text("147.4754")
    expect(edited.get_by_role("button", name="Undo")).to_be_enabled()
    press(edited, "Undo")
    assert coefficients(edited) == edited.line


def test_a_reloaded_link_has_nothing_to_undo(page, server):
    visit(page, f"{server.url}/#{ENGEL}")
    page.reload()
    settle(page)
    assert (coefficients(page), undo_all(page)) == (ENGEL_LINE, 0)


def test_a_damaged_link_leaves_the_tabs_scene(edited, server):
    visit(edited, f"{server.url}/teach")
    visit(edited, f"{server.url}/#{ENGEL[:-9]}")
    expect(edited.locator(".status")).to_contain_text("damaged")
    assert coefficients(edited) == edited.line
    forgive(edited, "422")


def test_a_link_opens_once_the_server_is_back(page, server):
    page.route("**/links/open", lambda route: route.abort(), times=1)
    visit(page, f"{server.url}/#{ENGEL}")
    expect(page.locator("[data-value=equation]")).to_contain_text("147.4754")
    expect(page.locator(".status")).to_be_empty()
    forgive(page, "ERR_FAILED")


def test_a_press_that_was_lost_says_so(edited):
    edited.route("**/actions/*", lambda route: route.abort())
    press(edited, "add-outlier")
    expect(edited.locator(".status")).to_contain_text("Try again")
    forgive(edited, "ERR_FAILED")


def test_a_slow_button_keeps_what_was_done_meanwhile(edited):
    release = hold_back(edited, "**/actions/*")
    edited.get_by_test_id("add-outlier").click()
    edited.locator(".area").first.click(position={"x": 120, "y": 30})
    release()
    expect(edited.get_by_label("Added point")).to_have_count(3)


@pytest.mark.parametrize("label", ["Added point", "Point 7:"])
def test_keys_that_outrun_the_picture_leave_a_deleted_point_alone(edited, label):
    release = hold_back(edited, "**/views/explorer")
    edited.get_by_label(label).focus()
    for key in ("Delete", "Delete", "ArrowUp"):
        edited.keyboard.press(key)
    release()
    expect(edited.get_by_test_id("point")).to_have_count(20)
    press(edited, "Undo")
    assert coefficients(edited) == edited.line


def test_focus_stays_near_a_deleted_point(page, server):
    visit(page, server.url)
    points = page.get_by_test_id("point")
    before = points.nth(-2).get_attribute("aria-label")
    points.last.press("Delete")
    settle(page)
    expect(page.get_by_label(before)).to_be_focused()


def test_undoing_a_point_while_it_is_held_leaves_a_sound_scene(edited):
    press(edited, "add-outlier")
    x, y = centre(edited.locator('[data-id="-2"]'))
    edited.mouse.move(x, y)
    edited.mouse.down()
    undo_all(edited)
    edited.mouse.move(x - 40, y - 40, steps=3)
    edited.mouse.up()
    settle(edited)
    expect(edited.get_by_test_id("point")).to_have_count(20)


def test_a_clicker_may_turn_the_step_under_a_held_handle(page, server):
    visit(page, f"{server.url}/lessons/what-sigma-controls?projector&step=plinth")
    x, y = centre(page.locator(".handle").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 10, y)
    page.keyboard.press("PageUp")
    expect(page.locator(".handle")).to_have_count(0)
    page.mouse.move(x - 20, y)
    page.mouse.up()
    press(page, "Undo")
    assert current(page).get_attribute("data-step") == "plinth"


def test_each_drag_is_one_undo_wherever_the_focus_was(page, server):
    visit(page, server.url)
    drag(page, page.get_by_test_id("point").first, 0, -900)
    for slider in ("true-sigma", "assumed-sigma"):
        drag(page, page.get_by_test_id(slider), -60, -200)
    assert undo_all(page) == 3


def test_an_embedded_lesson_stays_embedded_on_the_projector(page, server):
    visit(page, f"{server.url}/lessons/by-eye?embed")
    for query in ("?embed&projector", "?embed"):
        press(page, "Projector")
        assert page.url.endswith(query)


@pytest.fixture
def gliding(page, server):
    """Part of the way from the bell to its log."""
    page.emulate_media(reduced_motion="no-preference")
    visit(page, f"{server.url}/lessons/bell-to-parabola?step=log")
    page.morph = page.locator(".slider:visible [type=text]")
    page.get_by_role("button", name="Take the log", exact=True).click()
    expect(page.morph).not_to_have_value("0")
    return page


def test_the_undo_button_stops_a_glide(gliding):
    press(gliding, "Undo")
    expect(gliding.get_by_role("button", name="Redo")).to_be_enabled()
    expect(gliding.morph).to_have_value("0")


def test_a_drag_that_takes_over_from_a_glide_is_not_undone_pixel_by_pixel(gliding):
    slider = gliding.locator(".slider:visible [type=range]")
    x, y = centre(slider)
    gliding.mouse.move(x, y)
    gliding.mouse.down()
    for step in range(10):
        gliding.mouse.move(x + 8 * step, y)
        settle(gliding)
    gliding.mouse.up()
    assert undo_all(gliding) <= 3


def test_a_glide_that_follows_another_is_not_undone_frame_by_frame(gliding):
    gliding.locator("[data-go=next]").click()
    button = gliding.get_by_role("button", name="Change the sign", exact=True)
    button.click()
    expect(gliding.morph).not_to_have_value("1")
    button.click()
    expect(gliding.morph).to_have_value("2")
    assert undo_all(gliding) <= 5


def test_reset_returns_to_where_the_steps_glide_ended(page, server):
    visit(page, f"{server.url}/lessons/other-gaussian?step=tame")
    width = page.locator('.slider[data-path="knobs.width"] [type=text]')
    tamed = width.input_value()
    enter(page, "knobs.width", 2 * float(tamed))
    press(page, "Reset")
    expect(width).to_have_value(tamed)


@pytest.mark.parametrize("typed", ["1e9", "1e-9", "0", "much"])
def test_a_typed_value_out_of_range_changes_nothing(edited, typed):
    enter(edited, "data.sigma", typed)
    assert edited.evaluate("document.activeElement.validationMessage").startswith("Type a number from")
    assert (coefficients(edited), undo_all(edited)) == (edited.line, 1)


def test_back_returns_to_the_same_place_on_a_page(page, server):
    visit(page, f"{server.url}/lessons")
    link = page.locator("ol li > a").last
    link.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    link.click()
    page.wait_for_selector(".lesson")
    page.go_back()
    page.wait_for_selector(".course")
    assert page.evaluate("scrollY") == scrolled > 0
