import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    PROJECTOR,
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
from whysquared.lessons import LESSONS


def test_a_projector_stacks_the_bells_over_their_losses(page, server):
    page.set_viewport_size(PROJECTOR)
    visit(page, f"{server.url}/lessons/what-sigma-controls?projector&step=three")
    bells, losses = (area.bounding_box() for area in page.locator(".area").all())
    assert (bells["x"], bells["width"]) == (losses["x"], losses["width"])


def test_an_exercise_typesets_its_formulas_and_can_hide_the_labs_verdict(page, person, server):
    prompt = r"Is <b>$\hat\sigma^2$</b> above $5 or $10?"
    visit(page, f"{server.url}/lab")
    verdict = page.locator(".lab-verdict strong").inner_text()
    press(page, "Share")
    page.get_by_text("Make it an exercise").click()
    page.get_by_label("Instructions for students").fill(r"Find $\frac{1$.")
    shows(page, "The formula at character 6 is not valid LaTeX")
    page.get_by_label("Instructions for students").fill(prompt)
    expect(page.locator(".writing .preview mover")).to_be_visible()
    expect(page.locator(".writing .trouble")).to_be_empty()
    page.get_by_label("The verdict").check()
    link = link_of(page)

    student = person()
    visit(student, link)
    expect(student.locator(".exercise mover")).to_be_visible()
    expect(student.locator(".exercise p")).to_contain_text("</b> above $5 or $10?")
    assert verdict not in student.locator("body").inner_text()
    student.route("**/typeset", lambda route: route.abort())
    reload(student)
    expect(student.locator(".exercise p")).to_have_text(prompt)
    forgive(student, "ERR_FAILED")
    press(student, "Leave the exercise")
    shows(student, verdict)


@pytest.mark.parametrize("width", [320, 390, 768, 1024, 1110])
def test_the_menu_fits_beside_the_tools(person, server, width):
    page = person({"width": width, "height": 768})
    visit(page, server.url)
    boxes = [link.bounding_box() for link in page.locator(".masthead nav a").all()]
    assert overflow(page)[0] == 0
    assert all(left["x"] + left["width"] + 4 < right["x"] for left, right in pairwise(boxes))
    assert page.locator(".masthead").bounding_box()["height"] < (90 if width < 761 else 54)


def test_the_derivation_prints_on_one_page(page, server):
    visit(page, f"{server.url}/derivation")
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "15mm")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper, margin=margin))) == 1


def test_the_course_shows_a_picture_of_every_lesson(page, server):
    visit(page, f"{server.url}/lessons")
    pictures = page.locator("li canvas").evaluate_all("(all) => all.map((canvas) => canvas.toDataURL())")
    assert len(set(pictures)) == len(LESSONS)


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_reading_pages_fit_and_are_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme) as page:
        for path in ("lessons", "teach", "derivation", "glossary", "summary", "lessons/by-eye"):
            visit(page, f"{server.url}/{path}")
            assert (path, overflow(page)[0], serious_violations(page)) == (path, 0, [])
