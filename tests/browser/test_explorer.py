import numpy as np
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    PROJECTOR,
    centre,
    choose,
    coefficients,
    drag,
    enter,
    number,
    overflow,
    press,
    serious_violations,
    settle,
    text,
    visit,
    watched,
    with_axes,
)
from tests.servers import serve
from whysquared.datasets import DATASETS


@pytest.fixture
def explorer(page, server):
    """The explorer, with `shown()` giving the x and y of the points in the latest picture."""
    replies = []
    page.on("response", lambda reply: reply.url.endswith("/views/explorer") and replies.append(reply))

    def shown():
        marks = [mark for mark in replies[-1].json()["charts"][0]["marks"] if mark.get("ids")]
        return [np.concatenate([mark[axis] for mark in marks]) for axis in "xy"]

    page.shown = shown
    visit(page, server.url)
    return page


def points(page):
    return page.get_by_test_id("point")


def assert_least_squares(page):
    x, y = page.shown()
    assert coefficients(page) == pytest.approx(sm.OLS(y, sm.add_constant(x)).fit().params, rel=1e-10)


def painted(page, x, y):
    """The canvas's colour at a place on the page."""
    return page.evaluate(
        """([x, y]) => {
            const canvas = document.querySelector("[data-testid=data-chart] .area > canvas");
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        [x, y],
    )


def on_axis(page, axis, value):
    """Where Plotly has ruled a value, from the grid lines at 2 and 8."""
    ticks = page.locator(f"[data-testid=data-chart] .{axis}tick text")
    middles = [centre(ticks.get_by_text(label, exact=True))["xy".index(axis)] for label in "28"]
    return middles[0] + (value - 2) * (middles[1] - middles[0]) / 6


def test_a_dragged_point_lands_under_the_pointer_and_the_line_follows(explorer):
    with_axes(explorer)
    before, (x, y) = coefficients(explorer), centre(points(explorer).first)
    drag(explorer, points(explorer).first, 60, -250)
    assert coefficients(explorer)[1] < before[1]
    assert_least_squares(explorer)
    xs, ys = explorer.shown()
    assert (on_axis(explorer, "x", xs[0]), on_axis(explorer, "y", ys[0])) == pytest.approx(
        (x + 60, y - 250), abs=2
    )

    slope, intercept = np.polyfit(xs, ys, 1)
    for at in (-0.3, 10.3):
        red, _, blue, alpha = painted(
            explorer, on_axis(explorer, "x", at), on_axis(explorer, "y", intercept + slope * at)
        )
        assert alpha > 100
        assert blue > 2 * red


def test_the_held_point_moves_before_any_reply(explorer):
    waiting = []
    explorer.route("**/views/explorer", lambda route: waiting.append(route))
    x, y = centre(points(explorer).first)
    explorer.mouse.move(x, y)
    explorer.mouse.down()
    explorer.mouse.move(x + 80, y - 90, steps=30)
    assert centre(explorer.locator(".ring.held")) == pytest.approx((x + 80, y - 90), abs=1)
    assert 1 < len(waiting) <= 5
    explorer.unroute_all()


def test_an_outlier_pulls_the_line_and_leaves_a_ghost(explorer):
    before = coefficients(explorer)
    press(explorer, "add-outlier")
    assert_least_squares(explorer)
    assert coefficients(explorer)[1] < before[1] - 0.1
    expect(explorer.get_by_text("Fit without added points")).to_be_visible()


def test_quick_presses_each_add_an_outlier_of_their_own(explorer):
    explorer.get_by_test_id("add-outlier").evaluate("(button) => [1, 2, 3].forEach(() => button.click())")
    settle(explorer)
    assert len(set(explorer.shown()[0])) == 23


def test_noise_in_the_data_rescales_the_same_draws(explorer):
    explorer.get_by_test_id("true-sigma").press("ArrowRight")
    settle(explorer)
    enter(explorer, "data.sigma", 1)
    x, y = explorer.shown()
    before = coefficients(explorer)
    enter(explorer, "data.sigma", 2)
    assert explorer.shown()[1] - (2 + 0.7 * x) == pytest.approx(2 * (y - (2 + 0.7 * x)))
    assert coefficients(explorer) != before
    assert_least_squares(explorer)


def test_the_assumed_noise_changes_the_loss_and_not_the_line(explorer):
    line, nll = coefficients(explorer), number(explorer, "nll")
    drag(explorer, explorer.get_by_test_id("assumed-sigma"), 90, 0)
    assert coefficients(explorer) == line
    assert number(explorer, "nll") > nll

    press(explorer, "best-scale")
    x, y = explorer.shown()
    assert number(explorer, "nll") == pytest.approx(-sm.OLS(y, sm.add_constant(x)).fit().llf, abs=0.01)


def test_another_family_fits_its_own_line_beside_least_squares(explorer):
    press(explorer, "add-outlier")
    choose(explorer, "model.noise.family", "laplace")
    x, y = explorer.shown()
    assert coefficients(explorer) == pytest.approx(sm.QuantReg(y, sm.add_constant(x)).fit().params, rel=1e-3)
    expect(explorer.locator(".legend").first).to_contain_text("Least squaresLaplace fit")


def test_engel_and_every_other_built_in_set(explorer):
    for name in DATASETS:
        choose(explorer, "data.name", name)
        assert_least_squares(explorer)
        expect(explorer.get_by_text(DATASETS[name].credit).filter(visible=True)).to_have_count(1)
    choose(explorer, "data.name", "engel")
    assert text(explorer, "equation") == "y = 147.4754 + 0.485178 x"


def test_points_are_added_deleted_and_restored(explorer):
    opening = coefficients(explorer)
    explorer.get_by_test_id("data-chart").click(position={"x": 150, "y": 110})
    expect(points(explorer)).to_have_count(21)
    points(explorer).last.click()
    press(explorer, "Delete point")
    expect(points(explorer)).to_have_count(20)
    assert_least_squares(explorer)
    edited = coefficients(explorer)

    for button, expected in [
        ("Undo", None),
        ("Undo", opening),
        ("Redo", None),
        ("Redo", edited),
        ("Reset", opening),
    ]:
        press(explorer, button)
        assert expected is None or coefficients(explorer) == expected


def test_the_keyboard_does_everything_and_hears_the_result(explorer):
    before = coefficients(explorer)
    points(explorer).first.focus()
    expect(explorer.locator(".ring:visible")).to_have_count(3)
    for key in ["Shift+ArrowUp", "ArrowRight", "n", "Delete", "a"]:
        explorer.keyboard.press(key)
        settle(explorer)
    assert len(explorer.shown()[0]) == 20
    assert coefficients(explorer) != before
    assert_least_squares(explorer)
    expect(explorer.locator("#announcer")).to_contain_text(text(explorer, "equation"))


def test_hovering_marks_a_point_in_all_three_charts(explorer):
    points(explorer).first.hover()
    expect(explorer.locator(".ring:visible")).to_have_count(3)


def test_a_finger_drags_a_point_without_scrolling(browser, server):
    with watched(browser, viewport=PHONE, has_touch=True) as page:
        visit(page, server.url)
        before, (x, y) = coefficients(page), centre(points(page).first)
        touch = page.context.new_cdp_session(page)
        # The touch lands a little off the point, as fingers do.
        for kind, up in [("touchStart", 0), ("touchMove", 20), ("touchMove", 60), ("touchMove", 90)]:
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x - 15, "y": y + 8 - up}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)
        assert centre(points(page).first) == pytest.approx((x, y - 90), abs=2)
        assert coefficients(page) != before
        assert page.evaluate("scrollY") == 0


def test_too_few_points_is_a_state_and_not_an_error(explorer):
    enter(explorer, "data.n", 3)
    for _ in range(2):
        points(explorer).first.press("Delete")
        settle(explorer)
    expect(explorer.locator(".status")).to_contain_text("No line can be fitted")
    assert explorer.get_by_test_id("data-chart").get_attribute("data-coefficients") is None
    press(explorer, "Undo")
    assert_least_squares(explorer)


def test_thousands_of_points_can_still_be_dragged(explorer):
    enter(explorer, "data.n", 5000)
    before = coefficients(explorer)
    drag(explorer, points(explorer).first, 0, -200)
    assert coefficients(explorer) != before
    assert_least_squares(explorer)


def test_the_scene_outlives_the_server(page):
    with serve() as first:
        visit(page, first.url)
        with_axes(page)
    before = coefficients(page)
    points(page).first.press("Shift+ArrowUp")
    expect(page.locator(".status")).to_contain_text("not answering")
    with serve(port=first.port):
        expect(page.locator(".status")).to_be_empty(timeout=20_000)
        settle(page)
        assert coefficients(page)[0] > before[0]
    assert all("Failed to load resource" in error for error in page.errors)
    page.errors.clear()


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PROJECTOR, "dark"), (PHONE, "light")])
def test_it_fits_and_is_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme) as page:
        visit(page, server.url)
        assert serious_violations(page) == []
        for family in ("student_t", "quantile"):
            choose(page, "model.noise.family", family)
            across, down = overflow(page)
            assert across == 0
            assert down == 0 or viewport == PHONE
            assert page.locator(".panel").evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")


@pytest.mark.parametrize(("width", "height"), [(1366, 620), (768, 1024), (1920, 1080)])
def test_the_charts_keep_their_shape_and_the_numbers_stay_in_view(explorer, width, height):
    explorer.set_viewport_size({"width": width, "height": height})
    settle(explorer)
    expect(explorer.locator(".ledger")).to_be_in_viewport(ratio=1)
    for area in explorer.locator(".area").all():
        box = area.bounding_box()
        assert 0.7 < box["width"] / box["height"] < 3
