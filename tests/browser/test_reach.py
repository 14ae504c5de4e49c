"""Every control can be reached: on a phone, in a frame, by keyboard and with a clicker."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import join, site, start
from tests.browser.driving import (
    PHONE,
    PROJECTOR,
    centre,
    drag,
    overflow,
    press,
    settle,
    text,
    visit,
    watched,
)
from tests.browser.lessons.walking import advance, current
from whysquared.lessons import LESSONS
from whysquared.scene import Scene
from whysquared.scene.links import to_fragment

PROMPT = ("Add outliers until the line falls, and say why it does. " * 20)[:492]
UNCOVERED = """(control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    const onTop = (down) => document.elementFromPoint(left + width / 2, top + down * height);
    return control.contains(onTop(0.1)) && control.contains(onTop(0.9));
}"""


def exercise(scene=None, **content):
    return to_fragment(Scene.model_validate((scene or Scene()).model_dump() | {"exercise": content}))


@pytest.fixture
def phone(browser):
    with watched(browser, viewport=PHONE, has_touch=True) as page:
        yield page


@pytest.mark.parametrize("prompt", [PROMPT, "a\n" * 500, "w" * 1000], ids=["long", "tall", "unbroken"])
def test_a_long_prompt_covers_no_control_on_a_phone(phone, server, prompt):
    visit(phone, f"{server.url}/#{exercise(prompt=prompt)}")
    assert overflow(phone)[0] == 0
    for control in phone.locator(".panel :is(button, input, select):visible").all():
        control.focus()
        assert control.evaluate(UNCOVERED)


@pytest.mark.parametrize(("path", "scene"), [("", None), ("lessons/by-eye", LESSONS["by-eye"].opening)])
def test_a_long_prompt_leaves_the_charts_their_height_in_a_frame(page, server, path, scene):
    page.set_viewport_size({"width": 800, "height": 720})
    visit(page, f"{server.url}/{path}?embed#{exercise(scene, prompt=PROMPT)}")
    expect(page.locator(".exercise p")).to_be_in_viewport(ratio=1)
    assert page.locator(".area").first.bounding_box()["height"] > 280


def test_hidden_controls_take_their_hints_and_empty_cards_with_them(page, server):
    hidden = ["data.sigma", "model.noise.family", "model.noise.scale", "button.best-scale"]
    visit(page, f"{server.url}/#{exercise(hidden=hidden)}")
    expect(page.locator(".panel section:visible h2")).to_have_text(["The data"])
    expect(page.locator(".panel section .hint:visible")).to_have_count(0)
    press(page, "Leave the exercise")
    expect(page.locator(".panel section:visible")).to_have_count(2)
    expect(page.locator(".panel section .hint:visible")).to_have_count(2)


@pytest.mark.parametrize("height", [844, 664])
def test_a_phones_first_screen_has_a_slider_and_add_outlier_and_the_nll_stays_in_sight(phone, server, height):
    phone.set_viewport_size({"width": 390, "height": height})
    visit(phone, server.url)
    for name in ("true-sigma", "add-outlier"):
        expect(phone.get_by_test_id(name)).to_be_in_viewport(ratio=0.9)
    before, slider = text(phone, "nll"), phone.get_by_test_id("assumed-sigma")
    slider.focus()
    drag(phone, slider, 60, 0)
    total = phone.locator(".running b")
    expect(total).not_to_have_text(before)
    assert total.evaluate(UNCOVERED)


@pytest.mark.parametrize("path", ["", "lab", "class", "lessons/other-noise"])
def test_no_field_is_small_enough_to_make_ios_zoom(phone, server, path):
    visit(phone, f"{server.url}/{path}")
    fields = phone.locator("select, textarea, input:not([type]), input[type=text]")
    assert (
        min(fields.evaluate_all("(all) => all.map((field) => parseFloat(getComputedStyle(field).fontSize))"))
        >= 16
    )


def test_next_is_in_reach_on_a_phone_in_a_class(person, server):
    student = join(person(has_touch=True), start(person(PROJECTOR), site(server)))
    visit(student, f"{site(server)}/lessons/other-noise")
    expect(student.locator(".class-bar")).to_contain_text("Leave")
    settle(student)
    while student.locator("[data-go=next]").is_enabled():
        assert student.locator("[data-go=next]").evaluate(UNCOVERED)
        advance(student)


@pytest.mark.parametrize("slug", LESSONS)
def test_after_each_step_the_focus_shows_and_next_and_the_handle_are_near(page, server, slug):
    visit(page, f"{server.url}/lessons/{slug}")
    page.locator("[data-go=next]").press("Enter")
    while (name := current(page).get_attribute("data-step")) != "remember":
        settle(page)
        assert page.locator(":focus").evaluate("(part) => getComputedStyle(part).outlineStyle") != "none"
        # The step's own options and buttons rightly come first.
        own = current(page).locator(":is(a, button, input, [tabindex='0']):visible").count()
        stops = []
        for _ in range(own + 6):
            page.keyboard.press("Tab")
            stops.append(
                page.evaluate("document.activeElement.dataset.go ?? document.activeElement.className")
            )
        assert "next" in stops[: own + 3], name
        assert "handle" in stops or not page.locator(".handle").count(), name
        while current(page).get_attribute("data-step") == name:
            page.locator("[data-go=next]").press("Enter")


@pytest.mark.parametrize(
    ("address", "control"),
    [
        ("by-eye?step=vertical", "[type=range]"),
        ("by-eye?step=try", ".handle"),
        ("other-noise?step=challenge", ".dock :is(select, [type=radio])"),
    ],
)
def test_on_a_projector_arrows_turn_the_step_after_the_mouse_has_touched_a_control(
    page, server, address, control
):
    visit(page, f"{server.url}/lessons/{address}&projector")
    step, touched = current(page).get_attribute("data-step"), page.locator(f"{control}:visible").first
    page.mouse.click(*centre(touched))
    if touched.evaluate("(control) => control.matches('select')"):
        page.keyboard.press("Enter")
    expect(touched).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(current(page)).not_to_have_attribute("data-step", step)


def test_on_a_projector_arrows_still_move_a_control_that_tab_reached(page, server):
    visit(page, f"{server.url}/lessons/by-eye?step=squares&projector")
    before = text(page, "sse")
    while not page.locator(".handle:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowUp")
    settle(page)
    assert current(page).get_attribute("data-step") == "squares" and text(page, "sse") != before


def test_every_example_in_the_reference_runs_as_it_stands(page, server):
    """The calls on a room are left out: they need a code and a token from an earlier call."""
    page.goto(f"{server.url}/docs")
    page.locator(".opblock").first.wait_for()
    blocks = page.locator(".opblock", has_not=page.locator('[data-path*="{code}"]')).all()
    assert len(blocks) > 20
    for block in blocks:
        block.locator(".opblock-summary-control").click()
        with page.expect_response("**/api/v1/**") as answer:
            block.get_by_role("button", name="Execute").click()
        assert (answer.value.url, answer.value.status) == (answer.value.url, 200)
        block.locator(".opblock-summary-control").click()
