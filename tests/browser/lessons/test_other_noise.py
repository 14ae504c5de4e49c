import re

import pytest

from tests.browser.driving import choose, coefficients, drag, enter, number, press
from tests.browser.lessons.walking import verdict, walk


def rows(page, measure):
    """Each assumption's mean or spread, from the chart's text alternative. Least squares is first."""
    summary = page.get_by_test_id("repeats-chart").get_by_role("img").get_attribute("aria-label")
    return [float(value) for value in re.findall(rf"{measure} (\d\.\d+)", summary)]


def test_the_lesson_shows_what_it_says(page, server):
    handle = page.locator(".handle")

    def derivative_change(assumed):
        choose(page, "knobs.assumed", assumed)
        near = number(page, "pull")
        drag(page, handle, 150, 0)
        far = number(page, "pull")
        drag(page, handle, -150, 0)
        return far - near

    with walk(page, server, "other-noise") as at:
        at("predict")

        at("losses")
        assert derivative_change("gaussian") > derivative_change("laplace") == 0

        at("explain")
        absolute = number(page, "total") / number(page, "b")
        assert number(page, "nll") == pytest.approx(absolute + number(page, "log_term"), abs=0.03)

        at("outlier")
        plain, laplace = number(page, "gaussian"), number(page, "laplace")
        drag(page, handle, 0, 100)
        assert number(page, "gaussian") < plain
        assert number(page, "laplace") == laplace
        at("why-squared")

        at("huber")
        assert derivative_change("huber") == 0 > derivative_change("student_t")

        at("scale")
        plain, laplace = number(page, "gaussian"), number(page, "laplace")
        assert number(page, "huber") > plain + 0.2
        enter(page, "knobs.scale", 30)
        assert (number(page, "gaussian"), number(page, "laplace")) == (plain, laplace)
        assert [number(page, "huber"), number(page, "student_t")] == pytest.approx([plain] * 2, abs=0.01)

        at("sample")
        choose(page, "knobs.assumed", "laplace")
        assert coefficients(page)[1] == pytest.approx(laplace, abs=1e-3)
        press(page, "Draw another sample")
        assert coefficients(page)[1] != pytest.approx(laplace, abs=1e-3)

        at("repeat")
        plain, *others = rows(page, "spread")
        assert plain > 1.8 * max(others)
        choose(page, "knobs.truth", "gaussian")
        plain, *others = rows(page, "spread")
        assert plain < min(others)

        at("skew")
        plain, *others = rows(page, "mean")
        assert plain == 5.5 > max(others) + 0.1
        choose(page, "knobs.what", "slope")
        assert rows(page, "mean") == [0.7] * 4

        at("leverage")
        plain, laplace = number(page, "gaussian"), number(page, "laplace")
        drag(page, handle, 0, 100)
        assert number(page, "gaussian") < plain
        assert number(page, "laplace") == laplace
        drag(page, handle, 600, 0)
        assert number(page, "laplace") < 0

        at("jump")
        laplace = number(page, "laplace")
        drag(page, handle, 20, 0)
        assert number(page, "laplace") == laplace
        drag(page, handle, 450, 0)
        assert number(page, "laplace") < 0

        at("challenge")
        choose(page, "knobs.assumed", "huber")
        assert not verdict(page)
        choose(page, "knobs.delta", 1.3)
        assert verdict(page)
        at("check")
