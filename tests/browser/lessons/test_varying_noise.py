import pytest

from tests.browser.driving import choose, drag, enter, number, press
from tests.browser.lessons.walking import verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    left, right = page.locator(".handle").first, page.locator(".handle").last
    with walk(page, server, "varying-noise") as at:
        at("predict")
        at("try")
        even = number(page, "nll")
        assert number(page, "slope") == number(page, "plain")
        drag(page, left, 0, 25)
        drag(page, right, 0, -20)
        assert number(page, "least") <= number(page, "nll") < even
        assert number(page, "slope") != number(page, "plain")
        press(page, "most-likely")
        assert number(page, "nll") == number(page, "least")

        at("weights")
        ratio = number(page, "ratio")
        drag(page, right, 0, 20)
        assert 1 < number(page, "ratio") < ratio

        at("unbiased")

        at("explain")
        total = number(page, "quadratic") + number(page, "logs")
        assert total / 50 == pytest.approx(number(page, "least"), abs=0.01)

        at("runaway")
        press(page, "train")
        settled, honest = number(page, "widest"), number(page, "nll")
        choose(page, "knobs.log_term", False)
        press(page, "train")
        assert number(page, "widest") > 20 * settled
        assert number(page, "nll") > honest

        at("held-out")
        assert number(page, "overall") == 95

        at("bad-models")
        scores = {}
        for choice in ("constant", "fan", "backwards", "wiggly"):
            choose(page, "knobs.choice", choice)
            scores[choice] = float(page.locator("tr.strong td").last.inner_text())
        assert scores["fan"] < scores["constant"] < scores["backwards"]
        assert scores["fan"] < scores["wiggly"]

        at("pinch")
        own, new = number(page, "nll"), number(page, "new_nll")
        enter(page, "knobs.pinch", 100)
        assert number(page, "nll") < own
        assert number(page, "new_nll") > new

        at("challenge")
        assert not verdict(page)
        enter(page, "knobs.left", 2)
        enter(page, "knobs.right", 2.2)
        assert number(page, "last") <= 85 and number(page, "overall") >= 90
        assert verdict(page)
        at("check")
