import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    choose,
    coefficients,
    drag,
    link_of,
    number,
    press,
    settle,
    visit,
    watched,
    with_axes,
    with_plotly,
)
from tests.browser.lessons.walking import advance, current
from whysquared.scene import Column, Scene, Table
from whysquared.scene.links import to_fragment

AWKWARD = '=<a href="x">b</a> & "c"'


@pytest.fixture
def edited(page, server):
    visit(page, f"http://class.test:{server.port}")
    drag(page, page.get_by_test_id("point").first, 30, -200)
    press(page, "add-outlier")
    choose(page, "model.noise.family", "huber")
    return page


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def test_a_link_copied_on_plain_http_restores_the_scene_with_its_exercise(edited, browser):
    press(edited, "Share")
    edited.get_by_text("Make it an exercise").click()
    edited.get_by_label("Instructions for students").fill(AWKWARD)
    edited.locator("#share").get_by_label("Add outlier").check()
    link = link_of(edited)
    press(edited, "Copy link")
    edited.get_by_label("Instructions for students").fill("")
    edited.keyboard.press("Control+V")
    expect(edited.get_by_label("Instructions for students")).to_have_value(link)

    with watched(browser, viewport=DESKTOP) as student:
        visit(student, link)
        assert coefficients(student) == coefficients(edited)
        expect(student.locator(".exercise p")).to_have_text(AWKWARD)
        expect(student.get_by_test_id("add-outlier")).to_be_hidden()
        press(student, "new-sample")
        moved_on = coefficients(student)
        student.reload()
        settle(student)
        assert coefficients(student) == moved_on
        press(student, "Reset")
        assert coefficients(student) == coefficients(edited)


def test_reloading_or_looking_at_another_page_loses_nothing(edited):
    line = coefficients(edited)
    edited.reload()
    settle(edited)
    assert coefficients(edited) == line
    edited.get_by_role("link", name="Lessons").click()
    edited.wait_for_selector(".course")
    edited.go_back()
    edited.wait_for_selector(".explorer")
    settle(edited)
    assert coefficients(edited) == line


def test_a_lesson_link_restores_the_step_and_the_line(page, browser, server):
    visit(page, f"{server.url}/lessons/by-eye?step=explain")
    drag(page, page.locator(".handle").first, 0, 100)
    advance(page)
    press(page, "Share")
    with watched(browser, viewport=DESKTOP) as other:
        visit(other, link_of(page))
        assert current(other).get_attribute("data-step") == "explain"
        expect(other.locator(".line:visible")).to_have_count(2)
        assert number(other, "sse") == number(page, "sse")


def test_a_damaged_link_says_so_and_the_page_works(page, server):
    visit(page, f"{server.url}/#{to_fragment(Scene())[:-9]}")
    expect(page.locator(".status")).to_contain_text("damaged or was cut short")
    assert len(coefficients(page)) == 2
    assert all("422" in error for error in page.errors)
    page.errors.clear()


def test_a_scene_file_opens_on_its_own_page(edited, browser, server):
    press(edited, "Share")
    file = saved(edited, "Save scene file")
    assert json.loads(file.read_text())["version"] == 1
    with watched(browser, viewport=DESKTOP) as other:
        visit(other, f"{server.url}/lessons/by-eye")
        press(other, "Share")
        other.locator("#share [type=file]").set_input_files(file)
        other.wait_for_selector(".explorer")
        settle(other)
        assert coefficients(other) == coefficients(edited)


def test_a_column_name_stays_text_on_screen_and_in_pictures(page, server):
    data = Table(columns=[Column(name=AWKWARD, values=[1, 2, 3, 4]), Column(name="y", values=[2, 1, 4, 3])])
    visit(page, f"{server.url}/#{to_fragment(Scene(data=data))}")
    with_axes(page)
    expect(page.locator(".axis-title").first).to_have_text(AWKWARD)
    press(page, "Share")
    press(page, "Save a figure for slides or a report")
    svg = ElementTree.parse(saved(page, "Save as SVG"))
    assert AWKWARD in ["".join(label.itertext()) for label in svg.iterfind(".//{*}text")]
    assert not svg.findall(".//{*}a")
    assert saved(page, "Save as PNG").read_bytes().startswith(b"\x89PNG")


def test_progress_is_kept_and_plotly_is_loaded_once(page, server):
    loads = []
    page.on(
        "request",
        lambda request: (
            "plotly.min" in request.url and request.resource_type == "script" and loads.append(request)
        ),
    )
    visit(page, f"{server.url}/lessons/by-eye")
    while advance(page):
        pass
    with_plotly(page)
    page.get_by_role("link", name="Next lesson:").click()
    page.get_by_role("link", name="Lesson 2").wait_for()
    with_plotly(page)
    page.get_by_role("link", name="Lessons").click()
    expect(page.locator(".progress")).to_contain_text("finished 1 of")
    assert len(loads) == 1
