"""What a user typed, loaded or arranged stays until they remove it, and what replaces it is one Undo away."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    another_tab,
    choose,
    coefficients,
    drag,
    enter,
    forgive,
    go_to,
    hold_back,
    link_of,
    paste_table,
    press,
    reload,
    settle,
    shows,
    text,
    visit,
)
from tests.browser.lessons.walking import advance, current
from whysquared.lessons import LESSONS
from whysquared.scene import BuiltIn, Scene
from whysquared.scene.links import from_fragment, to_fragment

SPRINGS = "load\tday\tlength\n1\t4\t2\n2\t1\t5\n3\t7\t6\n4\t2\t9\n5\t9\t8\n"
OTHER = "a\tb\n1\t9\n2\t5\n3\t4\n"
ENGEL = to_fragment(Scene(data=BuiltIn(name="engel")))


def step_of(page):
    return current(page).get_attribute("data-step")


def pick(page, label):
    page.locator("[name=source]").select_option(label=label)
    settle(page)


def own_tables(page):
    return page.locator("[name=source] optgroup option")


@pytest.fixture
def lab(page, server):
    """With a table of the user's own, another x and an excluded row."""
    visit(page, f"{server.url}/lab")
    paste_table(page, SPRINGS)
    page.locator(".lab-variables select").nth(1).select_option("day")
    settle(page)
    page.get_by_test_id("data-chart").get_by_test_id("point").first.click()
    settle(page)
    page.line = pytest.approx(np.polyfit([4, 7, 2, 9], [2, 6, 9, 8], 1)[::-1])
    assert coefficients(page) == page.line
    return page


def test_work_and_its_undo_history_outlive_the_tab(page, server):
    first = another_tab(page, server.url)
    lines = [coefficients(first)]
    for _ in range(2):
        press(first, "add-outlier")
        lines.append(coefficients(first))
    first.close()
    visit(page, server.url)
    assert coefficients(page) == lines[2]
    press(page, "Undo")
    reload(page)
    assert coefficients(page) == lines[1]
    press(page, "Redo")
    assert coefficients(page) == lines[2]


def test_two_tabs_keep_their_own_work_and_a_third_has_both(page, server):
    tabs = [another_tab(page, server.url) for _ in range(2)]
    press(tabs[0], "add-outlier")
    press(tabs[1], "new-sample")
    lines = [coefficients(tab) for tab in tabs]
    for tab, line in zip(tabs, lines, strict=True):
        reload(tab)
        assert coefficients(tab) == line
        tab.close()
    visit(page, server.url)
    assert coefficients(page) == lines[1]
    press(page, "Undo")
    assert coefficients(page) == lines[0]


def test_a_duplicated_tab_does_not_overwrite_its_original(page, server):
    visit(page, server.url)
    press(page, "add-outlier")
    line = coefficients(page)
    with page.context.expect_page() as opened:
        page.evaluate("void open(location.href)")
    settle(opened.value)
    press(opened.value, "new-sample")
    reload(page)
    assert coefficients(page) == line


def test_work_that_a_link_replaced_is_one_undo_away_in_a_later_tab(page, server):
    visit(page, server.url)
    opening = coefficients(page)
    press(page, "add-outlier")
    line = coefficients(page)
    another_tab(page, f"{server.url}/#{ENGEL}").close()
    later = another_tab(page, server.url)
    assert text(later, "equation").startswith("y = 147.4754")
    press(later, "Undo")
    assert coefficients(later) == line
    press(later, "Reset")
    assert coefficients(later) == opening


def test_a_table_keeps_its_arrangement_through_other_data_pages_and_tabs(lab, server):
    lab.locator("[name=source]").select_option("nile")
    settle(lab)
    reload(lab)
    go_to(lab, "Lessons")
    go_to(lab, "Lab")
    for page in (lab, another_tab(lab, f"{server.url}/lab")):
        assert "100 rows" in text(page, "rows")
        pick(page, "Pasted cells")
        shows(page, "4 rows fitted")
        assert coefficients(page) == lab.line


def test_a_second_table_joins_the_first_and_only_remove_takes_one_away(lab):
    paste_table(lab, OTHER)
    reload(lab)
    expect(own_tables(lab)).to_have_text(["Pasted cells", "Pasted cells (2)"])
    press(lab, "Remove this table")
    reload(lab)
    expect(own_tables(lab)).to_have_text(["Pasted cells"])
    press(lab, "Undo")
    assert coefficients(lab) == pytest.approx([11, -2.5])
    expect(own_tables(lab)).to_have_count(2)


def test_a_large_scene_file_opened_from_the_explorer_leaves_the_table(lab, tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 3000))
    columns = [{"name": "x", "values": x.tolist()}, {"name": "y", "values": y.tolist()}]
    scene = {"version": 1, "page": "lab", "data": {"source": "table", "columns": columns}}
    (file := tmp_path / "scene.json").write_text(json.dumps(scene), encoding="utf-8-sig")
    go_to(lab, "Explorer")
    lab.locator("#share [type=file]").set_input_files(file)
    shows(lab, "3,000 rows")
    reload(lab)
    assert coefficients(lab) == pytest.approx(np.polyfit(x, y, 1)[::-1])
    press(lab, "Undo")
    assert coefficients(lab) == lab.line


def test_cells_typed_into_the_box_survive_a_reload(page, server):
    visit(page, f"{server.url}/lab")
    press(page, "Use your own")
    page.get_by_label("Or paste cells").fill("1 2\n3 4")
    reload(page)
    press(page, "Use your own")
    expect(page.get_by_label("Or paste cells")).to_have_value("1 2\n3 4")


def test_an_exercise_being_written_stays(page, server):
    visit(page, server.url)
    press(page, "Share")
    page.get_by_text("Make it an exercise").click()
    page.get_by_label("Instructions for students").fill("Tip the line over.")
    page.locator("#share").get_by_label("New sample").check()
    page.keyboard.press("Escape")
    press(page, "add-outlier")
    for tab in (page, another_tab(page, server.url)):
        press(tab, "Share")
        expect(tab.get_by_label("Instructions for students")).to_be_visible()
        scene = from_fragment(link_of(tab).partition("#")[2])
        assert (scene.exercise.prompt, scene.exercise.hidden) == (
            "Tip the line over.",
            ("button.new-sample",),
        )
        assert len(scene.edits.added) == 1


@pytest.mark.parametrize("slug", LESSONS)
def test_back_then_next_keeps_a_challenge_attempt(page, server, slug):
    def scene():
        press(page, "Share")
        link = link_of(page)
        page.keyboard.press("Escape")
        return from_fragment(link.partition("#")[2])

    visit(page, f"{server.url}/lessons/{slug}?step=challenge")
    before = scene()
    controls = page.locator(":is([type=range], .handle, [data-id]):visible")
    if controls.count():
        for key in ("ArrowUp", "ArrowLeft", "ArrowUp"):
            controls.last.press(key)
    else:
        page.locator(".dock .choice input:visible").last.click()
    settle(page)
    attempt = scene()
    assert attempt != before
    press(page, "Back")
    reload(page)
    while step_of(page) != "challenge":
        assert advance(page)
    assert scene() == attempt


def test_a_lesson_reopens_where_it_was_left_with_its_answers(page, server):
    lesson = f"{server.url}/lessons/by-eye"
    first = another_tab(page, lesson)
    current(first).locator(".option").nth(1).click()
    advance(first)
    drag(first, first.locator(".handle").first, 0, 80)
    advance(first)
    total = text(first, "sse")
    first.close()
    visit(page, lesson)
    assert (step_of(page), text(page, "sse")) == ("squares", total)
    page.get_by_role("button", name="Step 1:").click()
    shows(page, "Large positive residuals")
    press(page, "Projector")
    expect(page.locator(".reply:visible")).to_have_count(0)
    press(page, "Projector")

    page.get_by_role("button", name="Step 3").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Restart the lesson")
    assert step_of(page) == "squares"
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Restart the lesson")
    assert step_of(page) == "predict"
    expect(page.locator(".reply:visible")).to_have_count(0)
    press(page, "Undo")
    assert (step_of(page), text(page, "sse")) == ("squares", total)


def test_a_browser_that_forbids_storage_says_so_and_keeps_work_between_pages(page, server):
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage", "indexedDB"])
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });""")
    visit(page, server.url)
    choose(page, "model.noise.family", "laplace")
    shows(page, "could not store your work")
    line = coefficients(page)
    go_to(page, "Lab")
    go_to(page, "Explorer")
    assert coefficients(page) == line


def test_a_link_to_another_page_leaves_this_one_working_when_the_server_is_away(page, server):
    visit(page, server.url)
    enter(page, "data.sigma", 3)
    page.route("**/lessons", lambda route: route.abort())
    page.get_by_role("link", name="Lessons").click()
    shows(page, "That page did not open")
    press(page, "add-outlier")
    expect(page.get_by_test_id("point")).to_have_count(21)
    forgive(page, "ERR_FAILED")


def test_all_work_can_be_deleted_from_a_shared_computer(lab):
    press(lab, "Share")
    lab.get_by_text("On a shared computer?").click()
    with lab.expect_event("load"):
        lab.get_by_role("button", name="Delete all my work").click()
    settle(lab)
    expect(own_tables(lab)).to_have_count(0)
    expect(lab.get_by_role("button", name="Undo")).to_be_disabled()
    assert not lab.evaluate("""() => new Promise((resolve) => {
        indexedDB.open("whysquared").onsuccess = ({ target }) => {
            const count = target.result.transaction("scenes").objectStore("scenes").count();
            count.onsuccess = () => resolve(count.result);
        };
    })""")


def test_a_tab_left_open_keeps_its_scene_while_others_come_and_go(page, server):
    visit(page, server.url)
    enter(page, "data.sigma", 1.11)
    line = coefficients(page)
    for sigma in range(2, 9):
        tab = another_tab(page, server.url)
        enter(tab, "data.sigma", sigma)
        tab.close()
    reload(page)
    assert coefficients(page) == line


def test_loading_a_listed_table_again_keeps_its_arrangement(lab):
    lab.locator("[name=source]").select_option("nile")
    paste_table(lab, SPRINGS)
    shows(lab, "4 rows fitted")
    assert coefficients(lab) == lab.line


@pytest.mark.parametrize("interruption", ["reload", "another page", "share"])
def test_an_interrupted_animation_ends_where_it_was_going(page, server, interruption):
    lesson = LESSONS["other-gaussian"]
    target = lesson.step("tame").glides["width"]
    page.emulate_media(reduced_motion="no-preference")
    visit(page, f"{server.url}/lessons/other-gaussian?step=degree")
    page.get_by_role("button", name="Next").click()
    expect(current(page)).to_have_attribute("data-step", "tame")
    if interruption == "reload":
        expect(page.locator(".slider:visible [type=text]").last).not_to_have_value("1000")
        reload(page)
    elif interruption == "another page":
        go_to(page, "Lessons")
        page.go_back()
    press(page, "Share")
    assert from_fragment(link_of(page).partition("#")[2]).knobs["width"] == target


def test_a_slow_link_still_opens_after_a_change_and_says_that_it_is_coming(page, server):
    visit(page, server.url)
    release = hold_back(page, "**/links/open")
    page.goto(f"{server.url}/#{ENGEL}")
    shows(page, "Opening the link")
    press(page, "add-outlier")
    line = coefficients(page)
    release()
    shows(page, "y = 147.4754")
    press(page, "Undo")
    assert coefficients(page) == line
