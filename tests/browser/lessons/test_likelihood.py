import math

import pytest

from tests.browser.driving import drag, enter, number, text
from tests.browser.lessons.walking import verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    left, right = page.locator(".handle").first, page.locator(".handle").last
    with walk(page, server, "likelihood") as at:
        at("density")

        at("move")
        poor = number(page, "likelihood")
        drag(page, left, 0, 80)
        drag(page, right, 0, -70)
        assert 10 * poor < number(page, "likelihood") <= number(page, "best")

        at("predict")
        at("underflow")
        enter(page, "data.n", 2000)
        assert "×10⁻²" in text(page, "likelihood")
        enter(page, "data.n", 2500)
        assert number(page, "likelihood") == 0

        at("log")
        before = number(page, "log")
        drag(page, left, 0, 60)
        assert number(page, "likelihood") == 0
        assert before < number(page, "log") < number(page, "best_log")

        at("explain")
        first = number(page, "first")
        drag(page, left, 0, 40)
        assert number(page, "first") > first
        assert number(page, "nll") == pytest.approx(-math.log(number(page, "likelihood")), abs=0.01)

        at("negative")
        at("narrow")
        assert number(page, "peak") < 1 < number(page, "nll")
        enter(page, "knobs.sigma", 0.16)
        assert number(page, "peak") > 1
        assert number(page, "nll") < 0
        enter(page, "knobs.sigma", 0.05)
        assert number(page, "nll") > 0

        at("units")
        metres, lead = number(page, "nll"), number(page, "behind")
        enter(page, "knobs.unit", 0.01)
        assert number(page, "nll") == pytest.approx(metres + 5 * math.log(100), abs=0.06)
        assert number(page, "behind") == lead

        at("challenge")
        assert not verdict(page)
        enter(page, "knobs.unit", round(math.exp((metres + 0.5) / 5), 2))
        assert verdict(page)

        at("slopes")
        at("area")
        area = number(page, "area")
        enter(page, "knobs.sigma", 0.5)
        assert number(page, "area") < area < 1
        at("check")
