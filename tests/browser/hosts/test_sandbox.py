"""The site works in another site's frame, sandboxed as the guide says."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import coefficients, press, settle
from tests.browser.hosts.test_networks import at_school, course_page
from tests.proxy import GUIDE

__all__ = ["course_page"]

(FLAGS,) = re.findall(r'sandbox="([^"]+)"', GUIDE.read_text(encoding="utf-8"))


@pytest.fixture
def framed(page, server, course_page):
    def framed(path, site=None):
        page.goto(f"{course_page}about:blank")
        page.locator("iframe").evaluate(
            "(frame, [sandbox, src]) => { Object.assign(frame, { sandbox, src }); }",
            [FLAGS, f"{site or at_school(server.url)}/{path}"],
        )
        page.frame_locator("iframe").locator("body[data-ready]").wait_for()
        (frame,) = page.main_frame.child_frames
        settle(frame)
        return frame

    return framed


def test_work_is_drawn_and_kept_and_links_lead_on(server, framed):
    # This profile blocks a third party's storage, sandboxed or not, so only the ports differ here.
    frame = framed("", server.url)
    opening = coefficients(frame)
    press(frame, "add-outlier")
    edited = coefficients(frame)
    assert edited != opening
    frame.get_by_role("link", name="Lab", exact=True).click()
    expect(frame.get_by_role("button", name="Use your own")).to_be_visible()
    frame.goto(frame.url.partition("lab")[0])
    settle(frame)
    assert coefficients(frame) == edited


def test_a_dialog_downloads_and_closes(page, framed):
    frame = framed("")
    press(frame, "Share")
    with page.expect_download() as download:
        press(frame, "Save scene file")
    assert download.value.path().read_text().startswith("{")
    press(frame, "Close")
    expect(frame.get_by_role("dialog")).to_have_count(0)


def test_a_teacher_rehearses_in_a_new_tab(page, framed):
    frame = framed("class")
    press(frame, "Start a class")
    with page.context.expect_page() as opened:
        frame.locator("a[href*='class#']").first.click()
    press(opened.value, "Send my line")
    expect(frame.get_by_text("1 answered")).to_be_visible()


def test_a_student_types_a_code(page, server, framed):
    code = page.request.post(f"{server.url}/api/v1/rooms").json()["code"]
    frame = framed("class")
    frame.get_by_label("The code on the teacher’s screen").fill(code)
    press(frame, "Join")
    expect(frame.get_by_role("button", name="Send my line")).to_be_visible()


def test_the_browser_may_ask_before_something_is_lost(page, framed):
    page.on("dialog", lambda question: question.accept())
    assert framed("").evaluate("confirm('Go on?')")
