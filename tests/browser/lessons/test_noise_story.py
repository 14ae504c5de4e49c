import re

import pytest

from tests.browser.driving import choose, coefficients, drag, enter, number, press
from tests.browser.lessons.walking import advance, verdict, walk
from whysquared.lessons.noise_story import LESSON


def summary(page, chart):
    return page.get_by_test_id(f"{chart}-chart").locator(".area > canvas").get_attribute("aria-label")


def middling_percent(page):
    return int(re.search(r"(\d+)%", summary(page, "prices"))[1])


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "noise-story") as at:
        at("predict")

        at("draw")
        first = number(page, "price")
        press(page, "Add a house")
        assert "2 houses" in summary(page, "data")
        assert number(page, "price") != first
        mean, noise = number(page, "mean"), number(page, "noise")
        enter(page, "knobs.sigma", 60)
        assert number(page, "mean") == mean
        assert number(page, "noise") == pytest.approx(2 * noise, abs=1)

        at("slice")
        centre, spread = number(page, "sample_mean"), number(page, "sample_spread")
        drag(page, page.locator(".handle"), 150, 0)
        assert number(page, "sample_mean") > centre + 50
        assert number(page, "sample_spread") == pytest.approx(spread, rel=0.1)

        at("explain")
        enter(page, "knobs.sigma", 45)
        assert number(page, "sigma") == 45
        assert number(page, "mean") == 60 + 2 * number(page, "area")

        at("humps")
        spread = number(page, "spread")
        assert middling_percent(page) > 25
        enter(page, "knobs.split", 1)
        assert middling_percent(page) < 3
        assert number(page, "spread") == pytest.approx(spread, rel=0.01)

        at("plane")
        assert len(coefficients(page, "plane")) == 3
        assert number(page, "spread") == float(LESSON.facts["with_distance"])
        choose(page, "knobs.distance", False)
        assert number(page, "spread") == float(LESSON.facts["without_distance"])

        at("assumptions")
        far, below = number(page, "far"), number(page, "below")
        choose(page, "knobs.light_tails", False)
        assert number(page, "far") > far + 10
        for sign in ("similar noise", "some far above", "very far", "spread grows"):
            advance(page)
            assert sign in summary(page, "noise")
            assert (number(page, "below") > below + 10) == (sign == "some far above")

        at("names")
        assert "spread is constant" in summary(page, "noise")
        choose(page, "knobs.one_spread", False)
        assert "spread grows" in summary(page, "noise")

        at("challenge")
        choose(page, "knobs.one_spread", False)
        assert not verdict(page)
        choose(page, "knobs.symmetric", False)
        assert verdict(page)
        at("check")
