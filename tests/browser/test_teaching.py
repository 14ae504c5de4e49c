import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    PROJECTOR,
    choose,
    coefficients,
    enter,
    number,
    overflow,
    serious_violations,
    settle,
    visit,
    watched,
)
from tests.browser.lessons.walking import current
from whysquared.homework.problems import homework
from whysquared.lessons import LESSONS


def test_every_link_of_the_lecture_opens_its_step_on_the_projector(page, server):
    visit(page, f"{server.url}/teach")
    links = [link.get_attribute("href") for link in page.locator(".plan a").all()]
    assert len(links) > 5
    for link in links:
        page.locator(f'a[href="{link}"]').click()
        page.wait_for_selector(".projector body[data-script=lesson][data-ready]")
        assert link.endswith(f"step={current(page).get_attribute('data-step')}")
        page.go_back()
        page.wait_for_selector(".plan")


def test_a_projector_stacks_the_bells_over_their_losses(page, server):
    page.set_viewport_size(PROJECTOR)
    visit(page, f"{server.url}/lessons/what-sigma-controls?projector&step=three")
    bells, losses = (area.bounding_box() for area in page.locator(".area").all())
    assert (bells["x"], bells["width"]) == (losses["x"], losses["width"])


def test_the_homework_gives_its_answers(page, server):
    def start(problem):
        visit(page, f"{server.url}/teach")
        page.get_by_role("link", name=problem.title).click()
        expect(page.locator(".exercise p")).to_have_text(problem.scene.exercise.prompt)
        settle(page)
        return [float(found) for found in re.findall(r"\b\d+\.?\d+\b", problem.answer)]

    sigma, outlier, leverage, fan = homework()
    best, mse, misfit = start(sigma)
    expect(page.get_by_test_id("best-scale")).to_be_hidden()
    enter(page, "model.noise.scale", best)
    assert (number(page, "mse"), number(page, "penalty")) == pytest.approx((mse, misfit), rel=1e-3)

    gaussian, _, laplace, _ = start(outlier)
    assert coefficients(page)[1] == pytest.approx(gaussian, abs=5e-4)
    choose(page, "model.noise.family", "laplace")
    assert coefficients(page)[1] == pytest.approx(laplace, abs=5e-4)

    start(leverage)
    for family in ("gaussian", "laplace", "huber", "student_t", "quantile"):
        choose(page, "model.noise.family", family)
        intercept, slope = coefficients(page)
        assert intercept + 19 * slope == pytest.approx(12.5)

    _, varying, _ = start(fan)
    choose(page, "model.log_scale_degree", 1)
    assert coefficients(page)[1] == pytest.approx(varying, abs=5e-4)


def test_the_derivation_prints_on_one_page(page, server):
    visit(page, f"{server.url}/derivation")
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "15mm")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper, margin=margin))) == 1


def test_the_course_shows_a_picture_of_every_lesson(page, server):
    visit(page, f"{server.url}/lessons")
    pictures = page.locator("li canvas").evaluate_all("(all) => all.map((canvas) => canvas.toDataURL())")
    assert len(set(pictures)) == len(LESSONS) == 12


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_reading_pages_fit_and_are_accessible(browser, server, viewport, scheme):
    with watched(browser, viewport=viewport, color_scheme=scheme) as page:
        for path in ("lessons", "teach", "derivation", "glossary", "summary", "lessons/by-eye"):
            visit(page, f"{server.url}/{path}")
            assert (path, overflow(page)[0], serious_violations(page)) == (path, 0, [])
