import pytest

from tests.browser.driving import coefficients, drag, number, press
from tests.browser.lessons.walking import verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    point = page.locator(".handle")
    with walk(page, server, "one-bad-point") as at:
        at("predict")
        at("squaring")

        at("double")
        residual, cost = number(page, "miss"), number(page, "cost")
        drag(page, point, 0, 60)
        assert number(page, "miss") < 0.6 * residual
        assert number(page, "cost") / cost == pytest.approx((number(page, "miss") / residual) ** 2, rel=0.02)

        at("surprise")
        odds = number(page, "odds")
        drag(page, point, 0, 25)
        assert number(page, "odds") < odds / 100

        at("middle")
        (intercept, slope), share = coefficients(page), number(page, "share")
        drag(page, point, 30, -70)
        assert coefficients(page)[0] > intercept
        assert coefficients(page)[1] == pytest.approx(slope)
        assert number(page, "share") > share

        at("far")
        share = number(page, "share")
        drag(page, point, 520, 0)
        assert number(page, "slope") < 0
        assert number(page, "share") < share / 2

        at("words")
        influences = []
        for case in ("Large h only", "Large d only", "Both large"):
            press(page, case)
            influences.append(abs(number(page, "influence")))
        assert influences[0] == 0 < 10 * influences[1] < influences[2]

        at("explain")
        drag(page, point, -60, 30)
        whole = number(page, "influence") + number(page, "residual")
        assert number(page, "miss") == pytest.approx(whole, abs=0.1)

        at("challenge")
        assert not verdict(page)
        drag(page, point, 540, 120)
        assert verdict(page)
        at("check")
