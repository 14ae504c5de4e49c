import re

import pytest

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    PROJECTOR,
    overflow,
    serious_violations,
    visit,
    watched,
)
from whysquared.lessons import LESSONS


def test_a_projector_stacks_the_bells_over_their_losses(page, server):
    page.set_viewport_size(PROJECTOR)
    visit(page, f"{server.url}/lessons/what-sigma-controls?projector&step=three")
    bells, losses = (area.bounding_box() for area in page.locator(".area").all())
    assert (bells["x"], bells["width"]) == (losses["x"], losses["width"])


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
