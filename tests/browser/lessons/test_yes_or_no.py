import math

import pytest
from playwright.sync_api import expect

from tests.browser.driving import choose, coefficients, drag, enter, number, press, settle, text
from tests.browser.lessons.walking import current, verdict, walk


def move(page, handle, by, span):
    """Drags a handle by about `by` hours, on a chart that is `span` hours wide."""
    width = page.get_by_test_id("data-chart").locator(".area > canvas").bounding_box()["width"]
    drag(page, page.locator(".handle").nth(handle), 0.93 * width * by / span, 0)


def likelihood(page):
    mantissa, _, power = text(page, "likelihood").partition("×10")
    return float(f"{mantissa}e{power.translate(str.maketrans('⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789')) or 0}")


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "yes-or-no") as at:
        at("predict")
        at("bernoulli")
        expect(current(page)).to_contain_text("−0.19 at 0 hours and 1.20 at 60 hours")

        at("curve")
        before = likelihood(page)
        move(page, 1, 18, 64)
        move(page, 0, 11, 64)
        assert 100 * before < likelihood(page) <= number(page, "most_likely")

        at("loss")
        near_best, best = number(page, "nll"), coefficients(page)
        assert near_best == pytest.approx(-math.log(likelihood(page)), abs=0.02)
        assert number(page, "least") <= near_best < number(page, "least") + 0.3
        move(page, 0, 9, 64)
        move(page, 1, -9, 64)
        assert number(page, "nll") > near_best + 2

        at("explain")
        p = number(page, "p")
        assert p == pytest.approx(1 / (1 + math.exp(-number(page, "z"))), abs=0.002)
        assert number(page, "actual") == pytest.approx(1 - p, abs=0.001)
        assert number(page, "loss") == pytest.approx(-math.log(1 - p), abs=0.01)

        at("confident")
        assert number(page, "p") == 0.99

        at("mistake")
        move(page, 0, 24, 84)
        entropy, squared = number(page, "entropy"), number(page, "squared")
        move(page, 0, 20, 84)
        assert number(page, "entropy") > entropy + 3
        assert squared < number(page, "squared") < min(squared + 0.04, 1)

        at("gradient")
        assert number(page, "squared_slope") > 0.25
        move(page, 0, 44, 84)
        p = number(page, "p")
        assert number(page, "squared_slope") < 0.002
        assert number(page, "entropy_slope") == p > 0.999
        assert number(page, "squared_slope") == pytest.approx(2 * p * p * (1 - p), abs=2e-4)

        at("challenge")
        assert not verdict(page)
        move(page, 0, 28, 64)
        assert verdict(page)

        at("separated")
        at("steeper")
        choose(page, "knobs.prior", True)
        losses = []
        for slope in (0.1, 0.5, 3):
            enter(page, "knobs.slope", slope)
            losses.append((number(page, "nll"), number(page, "penalised")))
        nlls, totals = zip(*losses, strict=True)
        assert nlls[0] > nlls[1] > nlls[2] > 0
        assert totals[0] > totals[1] < totals[2]

        at("counts")
        before = number(page, "nll")
        drag(page, page.locator(".handle").first, 0, 40)
        assert number(page, "least") <= number(page, "nll") < before - 15

        at("poisson")
        mean = number(page, "mean")
        expected = mean - 9 * math.log(mean) + math.lgamma(10)
        assert number(page, "loss") == pytest.approx(expected, abs=0.02)

        at("libraries")
        expect(current(page).locator("code")).to_have_text(["MSELoss", "BCEWithLogitsLoss", "PoissonNLLLoss"])
        link = current(page).get_by_role("link").evaluate("link => link.href")
        assert link == f"{server.url}/libraries#bernoulli"
        at("check")

    press(page, "Open these data in the lab")
    page.wait_for_selector("body[data-script=lab][data-ready]")
    settle(page)
    assert coefficients(page) == pytest.approx(best)
