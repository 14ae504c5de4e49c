import pytest

from tests.browser.driving import choose, coefficients, drag, enter, number, press
from tests.browser.lessons.walking import verdict, walk


def losses(page):
    return [float(cell.inner_text()) for cell in page.locator("[data-table=costs] tbody td:last-child").all()]


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "what-sigma-controls") as at:
        at("predict")

        at("try")
        line, nll = coefficients(page), number(page, "nll")
        enter(page, "knobs.sigma", 3)
        assert coefficients(page) == line
        assert number(page, "nll") != nll

        at("three")
        picture = page.locator("[data-testid=loss-chart] .area > canvas")
        assert "All are zero" in picture.get_attribute("aria-label")
        choose(page, "knobs.log_term", True)
        assert "they cross" in picture.get_attribute("aria-label")

        at("plinth")
        assert losses(page)[2] < losses(page)[1]
        drag(page, page.locator(".handle").first, -50, 0)
        assert losses(page)[2] > losses(page)[1]
        choose(page, "knobs.log_term", False)
        assert losses(page)[2] < losses(page)[1]

        at("tug")
        vague = number(page, "nll")
        drag(page, page.locator(".handle"), -100, 0)
        assert number(page, "nll") < vague

        at("explain")
        press(page, "Go to the best σ")
        assert number(page, "best") ** 2 == pytest.approx(number(page, "sse") / 20, rel=0.01)
        least = number(page, "nll")
        for factor in (0.8, 1.25):
            enter(page, "knobs.sigma", factor * number(page, "best"))
            assert number(page, "nll") > least

        at("average")
        at("bias")
        assert (number(page, "biased"), number(page, "fair")) == pytest.approx((0.5, 1), abs=0.04)
        enter(page, "knobs.n", 40)
        assert (number(page, "biased"), number(page, "fair")) == pytest.approx((0.95, 1), abs=0.02)

        at("challenge")
        assert not verdict(page)
        enter(page, "knobs.sigma", 1.4)
        assert verdict(page)
        at("check")
