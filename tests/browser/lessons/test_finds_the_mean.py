import numpy as np
import pytest

from tests.browser.driving import choose, drag, enter, number, press
from tests.browser.lessons.walking import verdict, walk
from whysquared.lessons.finds_the_mean.deliveries import times


def test_the_lesson_shows_what_it_says(page, server):
    quote, y = page.locator(".handle").first, times("skewed")
    with walk(page, server, "finds-the-mean") as at:
        at("predict")

        at("try")
        cost = number(page, "cost")
        drag(page, quote, -200, 0)
        assert y.var() <= number(page, "cost") < cost / 2

        at("shapes")
        for sample in ("humps", "flat"):
            choose(page, "knobs.sample", sample)
            press(page, "least")
            assert number(page, "quote") == pytest.approx(times(sample).mean(), abs=0.05)

        at("explain")
        variance, excess = number(page, "variance"), number(page, "excess")
        drag(page, quote, -100, 0)
        assert number(page, "variance") == variance
        assert number(page, "excess") != excess

        at("slices")
        avoidable = number(page, "avoidable")
        drag(page, quote, 0, 50)
        assert number(page, "avoidable") < avoidable
        press(page, "least")
        assert number(page, "avoidable") == 0

        at("curve")
        stairs, line = number(page, "stairs_gap"), number(page, "line_gap")
        enter(page, "knobs.slices", 12)
        assert number(page, "stairs_gap") < stairs < line == number(page, "line_gap")

        at("median")
        press(page, "least")
        assert number(page, "quote") == np.median(y)

        at("quantile")
        enter(page, "knobs.tau", 0.25)
        press(page, "least")
        assert number(page, "quote") == np.quantile(y, 0.25, method="inverted_cdf")

        at("challenge")
        assert not verdict(page)
        choose(page, "knobs.loss", "pinball")
        enter(page, "knobs.tau", 0.8)
        assert verdict(page)
        at("real-cost")
        at("check")
