"""Putting a lecture together and presenting it, as a teacher would."""

import re

from playwright.sync_api import expect

from tests.browser.driving import settle, visit
from whysquared.lectures import links
from whysquared.lectures.lecture import Lecture


def step(lesson, name, **more):
    return {"kind": "step", "lesson": lesson, "step": name, **more}


def scene(shown, **more):
    return {"kind": "scene", "scene": shown.model_dump(), **more}


def button(root, name):
    return root.get_by_role("button", name=name, exact=True)


def in_editor(page):
    page.wait_for_selector("body[data-script=lecture][data-ready]")


def new_lecture(page, root):
    visit(page, f"{root}/teach")
    button(page, "New lecture").click()
    in_editor(page)


def open_lecture(page, root, *items, title="Week 3"):
    page.goto(f"{root}/teach#{links.to_fragment(Lecture(title=title, items=items))}")
    in_editor(page)


def add_steps(page, lesson, *titles):
    button(page, "Add lesson steps or questions").click()
    dialog = page.locator("dialog#steps")
    dialog.get_by_role("combobox").select_option(label=lesson)
    for title in titles:
        dialog.get_by_role("checkbox", name=title).check()
    dialog.get_by_role("button", name=re.compile("^Add")).click()
    expect(dialog).to_be_hidden()


def lists(page, *titles):
    expect(page.locator(".lecture li h2")).to_have_text(list(titles))


def at(page, place):
    expect(page.locator(".lecture-bar b")).to_have_text(place)
    settle(page)


def click_to(page, place, key="PageDown"):
    page.keyboard.press(key)
    at(page, place)
