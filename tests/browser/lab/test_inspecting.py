"""Reading a point's values, and zooming, in the lab's charts."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    PHONE,
    centre,
    coefficients,
    hold_back,
    overflow,
    press,
    reload,
    serious_violations,
    settle,
    visit,
)
from whysquared.scene import Scene
from whysquared.scene.links import to_fragment

AWKWARD = "<b>north</b> & co"
X = [1, 2, 3, 4, 5, 6, 7, 8]
Y = [2.5, 12.25, 4, 15, 1234.5678 / 200, 16, 9, 19]


def open_lab(page, server, **parts):
    columns = [
        {"name": "dose", "values": X},
        {"name": "growth", "values": Y},
        {"name": "site", "kind": "text", "values": [AWKWARD, "south"] * 4},
    ]
    scene = {"page": "lab", "data": {"source": "table", "columns": columns}, **parts}
    scene["variables"] = {"x": ["dose"], "y": "growth", "group": "site"}
    visit(page, f"{server.url}/lab#{to_fragment(Scene.model_validate(scene))}")
    chart = page.get_by_test_id("data-chart")
    chart.scroll_into_view_if_needed()
    return chart


@pytest.fixture
def chart(page, server):
    return open_lab(page, server)


def point(chart, row):
    return chart.locator(f'[data-testid=point][data-id="{row - 1}"]')


def tip(chart):
    return chart.page.get_by_role("tooltip")


def ticks(chart):
    return chart.locator(".xtick, .ytick").all_text_contents()


def button(chart, name):
    return chart.get_by_role("button", name=name)


def zoom_is_drawn(page):
    """Waits for the request that ends a gesture."""
    return page.expect_response(lambda reply: '"zoom_chart":"data"' in (reply.request.post_data or ""))


def gap(chart, one, other):
    return centre(point(chart, other))[0] - centre(point(chart, one))[0]


def test_pointing_shows_a_row_until_escape_and_marks_it_in_every_chart(page, chart):
    expect(page.locator(".legend").get_by_text(AWKWARD)).to_have_count(1)
    point(chart, 5).hover()
    assert tip(chart).inner_text().splitlines() == ["Row 5", AWKWARD, "dose: 5", "growth: 6.172839"]
    expect(page.locator(".ring").filter(visible=True)).to_have_count(page.locator(".chart").count())
    assert not serious_violations(page)
    page.keyboard.press("Escape")
    x, y = centre(point(chart, 5))
    page.mouse.move(x + 1, y)
    expect(tip(chart)).to_have_count(0)
    point(chart, 2).hover()
    expect(tip(chart)).to_contain_text("Row 2south")
    page.mouse.move(0, 0)
    expect(tip(chart)).to_have_count(0)


def test_the_keyboard_walks_through_the_groups_in_order_of_x_and_picks(page, chart):
    before = coefficients(page)
    point(chart, 1).focus()
    for row in (2, 3, 4):
        page.keyboard.press("n")
        expect(tip(chart)).to_contain_text(f"Row {row}")
    expect(point(chart, 4)).to_have_accessible_name("Row 4, south, dose: 4, growth: 15")
    page.keyboard.press("Enter")
    settle(page)
    assert coefficients(page) != before
    expect(point(chart, 4)).to_be_focused()


@pytest.mark.parametrize("log", [False, True])
def test_the_wheel_zooms_about_the_pointer_at_once_and_is_one_step_of_undo(page, server, log):
    chart = open_lab(page, server, terms={"log_x": log, "log_y": log})
    whole, place, apart = ticks(chart), centre(point(chart, 4)), gap(chart, 4, 6)
    page.mouse.move(*place)
    release = hold_back(page, "**/views/lab")
    with page.expect_request("**/views/lab"):
        chart.locator(".area").evaluate(
            """(area, [clientX, clientY]) => {
                const turn = { clientX, clientY, deltaY: -100, ctrlKey: true, cancelable: true };
                for (let i = 0; i < 2; i++) area.dispatchEvent(new WheelEvent("wheel", turn));
            }""",
            place,
        )
    early = ticks(chart)
    assert early != whole
    release()
    assert ticks(chart) == early
    assert centre(point(chart, 4)) == pytest.approx(place, abs=8)
    assert gap(chart, 4, 6) > 1.5 * apart
    expect(point(chart, 1)).to_have_count(0)
    reload(page)
    assert ticks(chart) == early
    press(page, "Undo")
    assert ticks(chart) == whole


def test_the_wheel_alone_scrolls_the_page_and_with_control_zooms(page, chart):
    apart = gap(chart, 4, 6)
    page.mouse.move(*centre(point(chart, 4)))
    page.keyboard.down("Control")
    with zoom_is_drawn(page):
        page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    settle(page)
    zoomed = ticks(chart)
    assert gap(chart, 4, 6) > 1.2 * apart
    place = centre(point(chart, 4))[0]
    page.mouse.wheel(0, 200)
    page.wait_for_function("() => scrollY > 0")
    assert (ticks(chart), centre(point(chart, 4))[0]) == (zoomed, place)


def test_dragging_pans_without_picking_and_show_all_goes_back(page, chart):
    fit, (x, y) = coefficients(page), centre(point(chart, 5))
    expect(button(chart, "Show all")).to_be_disabled()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y - 40, steps=4)
    with zoom_is_drawn(page):
        page.mouse.up()
    settle(page)
    assert centre(point(chart, 5)) == pytest.approx((x + 90, y - 40), abs=1)
    assert coefficients(page) == fit
    button(chart, "Show all").click()
    settle(page)
    assert centre(point(chart, 5)) == pytest.approx((x, y), abs=1)
    expect(button(chart, "Show all")).to_be_disabled()


def test_buttons_and_keys_zoom_and_pan(page, chart):
    apart = gap(chart, 4, 6)
    button(chart, "Zoom in").click()
    settle(page)
    assert gap(chart, 4, 6) == pytest.approx(1.6 * apart, rel=0.03)
    before = centre(point(chart, 4))[0]
    with zoom_is_drawn(page):
        page.keyboard.press("ArrowRight")
    settle(page)
    assert centre(point(chart, 4))[0] == pytest.approx(before - 30, abs=1)
    with zoom_is_drawn(page):
        page.keyboard.press("-")
    settle(page)
    assert gap(chart, 4, 6) == pytest.approx(apart, rel=0.03)
    page.keyboard.press("0")
    expect(button(chart, "Show all")).to_be_disabled()


def test_a_finger_inspects_before_it_picks_and_two_fingers_zoom(person, server):
    page = person(PHONE, has_touch=True, is_mobile=True)
    chart = open_lab(page, server)
    fit = coefficients(page)
    point(chart, 8).tap()
    settle(page)
    expect(tip(chart)).to_contain_text("Row 8")
    assert (coefficients(page), overflow(page)[0]) == (fit, 0)
    point(chart, 8).tap()
    settle(page)
    assert (picked := coefficients(page)) != fit

    screen, apart, (x, y) = page.context.new_cdp_session(page), gap(chart, 4, 6), centre(point(chart, 4))
    for kind, spread in [("touchStart", 30), *[("touchMove", spread) for spread in (35, 40, 45)]]:
        fingers = [{"x": x + side * spread, "y": y} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    with zoom_is_drawn(page):
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    assert gap(chart, 4, 6) == pytest.approx(1.5 * apart, rel=0.05)
    assert coefficients(page) == picked
