import pytest

from tests.browser.driving import choose, enter, number
from tests.browser.lessons.walking import verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "why-a-bell") as at:
        at("predict")

        at("add")
        choose(page, "knobs.effect", "coin")
        gap = number(page, "gap")
        enter(page, "knobs.k", 40)
        assert number(page, "gap") < gap / 4

        at("qq")
        at("distance")
        gap = number(page, "gap")
        enter(page, "knobs.k", 40)
        assert number(page, "gap") < gap / 4

        at("explain")
        skew = number(page, "fading")
        enter(page, "knobs.k", 4 * int(number(page, "k")))
        assert number(page, "fading") == skew / 2
        assert number(page, "measured") == pytest.approx(skew / 2, abs=0.1)

        at("cauchy")
        beyond = number(page, "beyond")
        enter(page, "knobs.k", 40)
        assert number(page, "beyond") == pytest.approx(beyond, abs=1)
        choose(page, "knobs.cauchy", False)
        assert number(page, "beyond") < beyond / 100

        at("dominant")
        gap = number(page, "gap")
        enter(page, "knobs.dominant", 20)
        assert number(page, "share") > 90
        assert number(page, "gap") > 2 * gap

        at("rows")
        enter(page, "knobs.rows", 20_000)
        assert number(page, "gap") == pytest.approx(9.5, abs=0.1)

        at("challenge")
        enter(page, "knobs.dominant", 9.5)
        assert not verdict(page)
        choose(page, "knobs.effect", "uniform")
        assert verdict(page)
        at("check")
