import pytest

from tests.browser.driving import choose, coefficients, enter, number
from tests.browser.lessons.walking import verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "other-gaussian") as at:
        at("predict")
        plain = coefficients(page)[1]

        at("try")
        enter(page, "knobs.tau", 0.15)
        assert 0 < number(page, "slope") < plain / 2
        enter(page, "knobs.tau", 3)
        assert number(page, "slope") == pytest.approx(plain, abs=0.01)

        at("sigma")
        before = number(page, "slope")
        enter(page, "knobs.sigma", 4)
        assert number(page, "slope") < before / 2
        choose(page, "knobs.prior", False)
        for sigma in (1, 6):
            enter(page, "knobs.sigma", sigma)
            assert coefficients(page)[1] == pytest.approx(plain)

        at("explain")
        penalty = number(page, "penalty")
        enter(page, "knobs.sigma", 2 * number(page, "sigma"))
        assert number(page, "penalty") == 4 * penalty

        at("degree")
        straight = number(page, "new")
        enter(page, "knobs.degree", 9)
        assert number(page, "own") == 0
        assert number(page, "new") > 2 * straight

        at("tame")
        assert number(page, "new") == pytest.approx(straight, rel=0.03)
        enter(page, "knobs.width", 0.1)
        assert number(page, "new") > 1.3 * straight

        at("challenge")
        enter(page, "knobs.sigma", 3.6)
        assert not verdict(page)
        enter(page, "knobs.tau", 0.6)
        assert verdict(page)
        at("check")
