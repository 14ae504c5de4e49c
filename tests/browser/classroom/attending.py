"""Teaching and attending a live class, on plain http as in a school."""

import json

from playwright.sync_api import expect

from tests.browser.driving import settle, shows, visit


def site(server):
    return f"http://class.test:{server.port}"


def start(teacher, root):
    """Returns the link in the QR code."""
    visit(teacher, f"{root}/class")
    teacher.get_by_role("button", name="Start a class").click()
    return teacher.locator(".address a").get_attribute("href")


def join(student, link):
    visit(student, link)
    student.locator(".board[data-state]").wait_for()
    return student


def vote(student, option):
    student.locator(".vote .option").nth(option).click()
    shows(student, "Your answer was received")


def on_step(page, name):
    expect(page.locator(f".step[data-step={name}]")).to_be_visible()
    settle(page)


def key_of(teacher, code):
    return json.loads(teacher.evaluate(f"localStorage['whysquared.teacher.{code}']"))["token"]


def follow_me(teacher, on=True):
    switch = teacher.get_by_role("switch", name="Follow me")
    expect(switch).to_be_checked(checked=not on)
    switch.click()
    expect(switch).to_be_checked(checked=on)
