import re

import pytest
from playwright.sync_api import expect

from tests.browser.classroom import attending
from tests.browser.driving import (
    DESKTOP,
    choose,
    drag,
    enter,
    hold_back,
    link_of,
    number,
    press,
    reload,
    settle,
    visit,
)
from tests.browser.lessons.walking import current, verdict, walk


def step_shown(page):
    """The training step of the curve that is drawn."""
    label = page.locator(".area > canvas").first.get_attribute("aria-label")
    return int(re.search(r"trained for (\d+) step", label)[1])


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "any-curve") as at:
        at("predict")
        at("units")
        start = number(page, "loss")
        drag(page, page.locator(".handle").nth(1), 0, 30)
        assert number(page, "loss") < start
        press(page, "best-heights")
        assert number(page, "loss") < 0.6

        at("train")
        untrained = number(page, "loss"), number(page, "held_out")
        press(page, "train")
        trained = number(page, "loss")
        assert trained < untrained[0] / 5
        assert 0.36 < number(page, "held_out") < untrained[1] / 5
        enter(page, "knobs.steps", 40)
        assert trained < number(page, "loss") < untrained[0]

        at("explain")
        assert number(page, "loss") == trained

        at("outlier")
        clean = number(page, "gap")
        press(page, "add-outlier")
        assert step_shown(page) == 0
        press(page, "train")
        bent = number(page, "gap")
        assert bent > 1.5 * clean
        drag(page, page.locator('[data-id="13"]'), 0, 140)
        assert step_shown(page) == 0
        press(page, "train")
        assert number(page, "gap") > bent

        at("losses")
        squared = number(page, "gap")
        for loss in ("mae", "huber"):
            choose(page, "knobs.loss", loss)
            assert number(page, "gap") < squared / 3

        at("spread")
        one_sigma = number(page, "held_out")
        assert number(page, "left") > 98 and number(page, "right") < 85
        choose(page, "knobs.second_output", True)
        assert number(page, "held_out") < one_sigma
        assert [number(page, "left"), number(page, "right")] == pytest.approx([95, 95], abs=2)

        at("two-outputs")
        assert number(page, "nll") - 0.919 == pytest.approx(number(page, "torch"))
        address = current(page).locator("a").evaluate("(link) => link.href")
        assert f'id="{address.partition("#")[2]}"' in page.request.get(address).text()

        at("branches")
        at("between")
        press(page, "train")
        for second_output in (False, True):
            choose(page, "knobs.second_output", second_output)
            summary = page.locator(".area > canvas").last.get_attribute("aria-label")
            *_, lower, upper, predicted = map(float, re.findall(r"\d+(?:\.\d+)?", summary))
            assert lower + 2 < predicted < upper - 2

        at("longer")
        at("too-long")
        own, other = number(page, "loss"), number(page, "held_out")
        enter(page, "knobs.steps", re.search(r"about step (\d+)", current(page).inner_text())[1])
        assert number(page, "loss") > own and number(page, "held_out") < other / 2

        at("challenge")
        press(page, "train")
        assert not verdict(page)
        choose(page, "knobs.attempt", "gaussian_nll")
        assert not verdict(page)
        enter(page, "knobs.steps", 100)
        assert verdict(page)
        at("check")


@pytest.fixture
def moving(person, server):
    """A page with animations, whose clock the test moves."""
    page = person(DESKTOP, reduced_motion="no-preference")
    visit(page, f"{server.url}/lessons/any-curve?step=outlier")
    page.evaluate("() => { window.now = performance.now(); performance.now = () => now; }")
    return page


def tick(page, ms=300):
    """Twenty steps of training take 300 ms."""
    page.evaluate("(ms) => { now += ms; return new Promise(requestAnimationFrame); }", ms)


def wait(page, ms, step):
    for _ in range(ms // 300):
        tick(page)
        settle(page)
    expect(page.locator(".area > canvas").first).to_have_attribute("aria-label", re.compile(f" {step} steps"))


def test_a_run_plays_pauses_continues_and_is_one_undo(moving):
    button = moving.get_by_test_id("train")
    button.dblclick()
    wait(moving, 900, 60)
    expect(button).to_have_text("Pause")
    button.click()
    expect(button).to_have_text("Continue")
    wait(moving, 900, 60)
    button.press("Enter")
    wait(moving, 900, 120)
    wait(moving, 3000, 300)
    expect(button).to_have_text("Train")
    moving.keyboard.press("Control+z")
    wait(moving, 0, 60)
    reload(moving)
    assert (step_shown(moving), button.inner_text()) == (60, "Continue")


def test_a_run_waits_for_a_slow_network(moving):
    moving.get_by_test_id("train").click()
    wait(moving, 900, 60)
    release = hold_back(moving, "**/views/**")
    for _ in range(3):
        tick(moving, 2000)
    expect(moving.locator('.slider[data-path="knobs.steps"] [type=text]')).to_have_value("87")
    release()
    wait(moving, 300, 107)
    expect(moving.get_by_test_id("train")).to_have_text("Pause")


def test_a_drag_stops_the_run_and_asks_for_no_training(moving):
    moving.get_by_test_id("train").click()
    wait(moving, 900, 60)
    asked = []
    moving.on("request", lambda request: asked.append(request.post_data_json))
    drag(moving, moving.locator('[data-id="30"]'), 0, -80)
    assert {ask["scene"]["knobs"]["steps"] for ask in asked if ask and ask["scene"]["edits"]["moved"]} == {0}
    wait(moving, 900, 0)
    expect(moving.get_by_test_id("train")).to_have_text("Train")


def test_a_reload_in_the_middle_of_a_run_shows_its_end(moving):
    press(moving, "add-outlier")
    moving.get_by_test_id("train").click()
    wait(moving, 900, 60)
    reload(moving)
    assert step_shown(moving) == 300


def test_a_link_and_a_class_show_the_same_moment_of_the_same_run(person, server):
    teacher, student, reader = person(DESKTOP), person(), person()
    root = attending.site(server)
    attending.join(student, attending.start(teacher, root))
    visit(teacher, f"{root}/lessons/any-curve?step=outlier")
    attending.follow_me(teacher)
    press(teacher, "add-outlier")
    enter(teacher, "knobs.steps", 37)
    attending.on_step(student, "outlier")
    expect(student.locator(".area > canvas").first).to_have_attribute("aria-label", re.compile(" 37 steps"))
    press(teacher, "Share")
    visit(reader, link_of(teacher))
    settle(student)
    assert number(student, "gap") == number(reader, "gap") == number(teacher, "gap")
    assert step_shown(reader) == 37
