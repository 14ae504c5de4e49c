import numpy as np
import pytest

from tests.browser.driving import coefficients, drag, enter, number
from tests.browser.lessons.walking import verdict, walk
from whysquared.lessons.by_eye import OPENING
from whysquared.scene import points_of


def test_the_lesson_shows_what_it_says(page, server):
    points = points_of(OPENING)
    left, right = page.locator(".handle").first, page.locator(".handle").last
    with walk(page, server, "by-eye") as at:
        at("predict")
        total = number(page, "total")
        drag(page, left, 0, 40)
        assert number(page, "total") > total

        at("try")
        worse = number(page, "sse")
        drag(page, left, 0, 80)
        assert number(page, "sse") < worse

        at("squares")
        better = number(page, "sse")
        drag(page, right, 0, 150)
        assert number(page, "sse") > better >= number(page, "least")

        at("reveal")
        assert coefficients(page) == pytest.approx(np.polyfit(points.x, points.y, 1)[::-1])

        at("distance")
        at("vertical")
        vertical, perpendicular = number(page, "slope"), number(page, "perpendicular")
        enter(page, "knobs.units", 10)
        assert number(page, "slope") == vertical
        assert number(page, "perpendicular") > 1.1 * perpendicular

        at("explain")
        at("challenge")
        assert not verdict(page)
        while abs(total := number(page, "total")) > 2.5:
            left.press("ArrowUp" if total > 0 else "ArrowDown")
            drag(page, left, 0, 0)
        assert verdict(page)
        at("check")

        at("usual")
        assert number(page, "slope_1") > number(page, "slope_2") == vertical > number(page, "slope_4")
        at("harm")
