import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    another_tab,
    enter,
    forgive,
    link_of,
    overflow,
    press,
    reload,
    serious_violations,
    shows,
    visit,
    watched,
)
from tests.browser.lectures.lecturing import (
    add_steps,
    button,
    in_editor,
    lists,
    new_lecture,
    open_lecture,
    step,
)
from whysquared.lectures.fifty_minutes import FIFTY_MINUTES
from whysquared.lessons import LESSONS
from whysquared.scene import Column, Scene, Table
from whysquared.scene.links import to_fragment

NAMES = "predict", "try", "squares"
STEPS = [step("by-eye", name) for name in NAMES]
A, B, C = (LESSONS["by-eye"].step(name).title for name in NAMES)
STORED = json.loads((Path(__file__).parents[2] / "lectures/stored.json").read_text(encoding="utf-8"))


def upload(page, root, content):
    file = {"name": "a.json", "mimeType": "application/json", "buffer": content.encode()}
    page.locator(f"{root} [type=file]").set_input_files(file)


def saved_file(page):
    with page.expect_download() as download:
        button(page, "Save lecture file").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_items_move_by_keyboard_and_every_change_can_be_undone_after_a_reload(page, server):
    new_lecture(page, server.url)
    expect(button(page, "Present")).to_be_disabled()
    add_steps(page, "1. Fit a line by eye", A, B, C)
    button(page, "Item 1: Move down").focus()
    page.keyboard.press("Enter")
    lists(page, B, A, C)
    expect(button(page, "Item 2: Move down")).to_be_focused()
    page.keyboard.press("Enter")
    lists(page, B, C, A)
    page.get_by_label("Item 3: notes").press_sequentially("Wait <b>here</b>")
    page.get_by_label("Item 3: minutes").fill("2,5")
    shows(page, "3 items, 2.5 minutes")
    page.get_by_label("Item 3: position").select_option("1")
    lists(page, A, B, C)
    button(page, "Item 1: Remove").click()
    lists(page, B, C)
    reload(page)
    page.keyboard.press("Control+z")
    lists(page, A, B, C)
    expect(page.get_by_label("Item 1: notes")).to_have_value("Wait <b>here</b>")
    for _ in range(3):
        button(page, "Undo").click()
    expect(page.get_by_label("Item 3: notes")).to_have_value("")
    button(page, "Redo").click()
    expect(page.get_by_label("Item 3: notes")).to_have_value("Wait <b>here</b>")


def test_two_tabs_change_one_lecture_and_a_scene_is_added_from_its_page(page, server):
    open_lecture(page, server.url, *STEPS)
    other = another_tab(page, page.url)
    other.get_by_label("Item 2: notes").fill("From the other tab")
    button(page, "Item 1: Remove").click()
    lists(other, B, C)
    expect(page.get_by_label("Item 1: notes")).to_have_value("From the other tab")
    visit(other, server.url)
    enter(other, "data.sigma", 3)
    press(other, "Share")
    other.get_by_text("Add it to a lecture").click()
    other.get_by_label("Name of the scene").fill("Much noise")
    button(other, "Add").dblclick()
    shows(other, "Added as item 3")
    lists(page, B, C, "Much noise")
    button(page, "Save or share").click()
    assert json.loads(saved_file(page))["items"][2]["scene"]["data"]["sigma"] == 3


def test_a_link_or_a_file_opens_beside_the_lectures_that_were_there(page, person, server):
    open_lecture(page, server.url, *STEPS)
    button(page, "Save or share").click()
    link, file = link_of(page), saved_file(page)
    colleague = person(DESKTOP)
    open_lecture(colleague, server.url, STEPS[2])
    colleague.goto(link)
    lists(colleague, A, B, C)
    for content in (file, json.dumps(STORED["file"])):
        visit(colleague, f"{server.url}/teach")
        upload(colleague, ".lecture-list", content)
        in_editor(colleague)
    button(colleague, "Save or share").click()
    assert json.loads(saved_file(colleague))["items"][2] == STORED["file"]["items"][2]
    visit(colleague, f"{server.url}/teach")
    titles = [FIFTY_MINUTES.title, STORED["file"]["title"], "Week 3 (2)", "Week 3"]
    expect(colleague.locator(".lecture-list li a")).to_have_text(titles)
    upload(colleague, ".lecture-list", file.replace('"version":1', '"version":2'))
    shows(colleague, "made by a newer Why Squared")
    visit(colleague, link[:-9])
    shows(colleague, "damaged or was cut short")
    expect(colleague.locator(".lecture-list li a")).to_have_text(titles)
    forgive(colleague, "422")


def test_scenes_come_from_links_and_files_and_a_large_lecture_is_saved_as_a_file(page, server):
    values = np.random.default_rng(0).random(2000).tolist()
    large = Scene(page="lab", data=Table(columns=[Column(name=name, values=values) for name in "xy"]))
    new_lecture(page, server.url)
    button(page, "Add a scene").click()
    for link in ("https://example.edu/", f"{server.url}/#{to_fragment(Scene())}"):
        page.get_by_label("paste a link").fill(link)
        page.keyboard.press("Enter")
        shows(page, "not a link to a scene" if "example" in link else "Added 1 item")
    button(page, "Add a scene").click()
    upload(page, "#scene", large.model_dump_json())
    lists(page, "A scene in the explorer", "A scene in the lab")
    button(page, "Save or share").click()
    shows(page, "too large for a link")
    assert json.loads(saved_file(page))["items"][1]["scene"]["data"]["columns"][0]["values"] == values


def test_a_half_written_question_survives_a_reload_and_stays_text(page, server):
    text = "Is {{ 7 * 7 }} <img src=x> equal to $\\sigma^2$?"
    new_lecture(page, server.url)
    button(page, "Write a question").click()
    page.keyboard.type(text)
    page.keyboard.press("Escape")
    reload(page)
    button(page, "Write a question").click()
    page.get_by_label("Type a number").check()
    button(page, "Add").click()
    expect(page.locator(".lecture li h2 msup")).to_be_visible()
    expect(page.locator(".lecture li h2")).to_contain_text("Is {{ 7 * 7 }} <img src=x> equal to")
    button(page, "Item 1: Edit").click()
    page.locator("#question textarea").fill("How many?")
    button(page, "Save the changes").click()
    lists(page, "How many?")


def test_a_browser_that_stores_nothing_says_so_and_still_gives_the_file(page, server):
    page.add_init_script("indexedDB.open = () => { throw new Error('forbidden'); }")
    new_lecture(page, server.url)
    add_steps(page, "1. Fit a line by eye", A)
    shows(page, "a reload will lose it")
    button(page, "Save or share").click()
    assert len(json.loads(saved_file(page))["items"]) == 1


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_ready_made_lecture_is_copied_and_changed_by_touch(browser, server, viewport, scheme):
    count = len(FIFTY_MINUTES.items)
    with watched(browser, viewport=viewport, color_scheme=scheme, has_touch=True) as page:
        visit(page, f"{server.url}/teach/lectures/fifty-minutes")
        shows(page, f"{count} items, 50 minutes")
        assert (overflow(page)[0], serious_violations(page)) == (0, [])
        button(page, "Copy and change").tap()
        button(page, "Item 2: Move up").tap()
        expect(page.locator(".lecture li h2").nth(1)).to_have_text(A)
        assert (overflow(page)[0], serious_violations(page)) == (0, [])
        visit(page, f"{server.url}/teach/lectures/fifty-minutes")
        expect(page.locator(".lecture li h2").first).to_have_text(A)


def test_a_printed_lecture_has_its_notes_and_answers_and_no_fields(page, server):
    question = {"kind": "choice", "text": "Which one?", "options": ["This", "That"], "right": 1}
    own = {
        "kind": "scene",
        "title": "Much noise",
        "scene": {},
        "notes": "Go slowly.\nThen ask.",
        "minutes": 3,
    }
    open_lecture(page, server.url, own, {"kind": "question", "question": question})
    page.emulate_media(media="print")
    expect(page.locator(".lecture :is(input, select, textarea, button):visible")).to_have_count(0)
    printed = page.locator(".lecture").inner_text()
    for words in ("Week 3", "Much noise", "Go slowly.\nThen ask.", "3 min", "Correct answer: B. That"):
        assert words in printed
