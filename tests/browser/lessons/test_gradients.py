import pytest

from tests.browser.driving import coefficients, drag, enter, number, press, text
from tests.browser.lessons.walking import verdict, walk
from whysquared.lessons.gradients import LESSON


def test_the_lesson_shows_what_it_says(page, server):
    handle = page.locator(".handle")
    with walk(page, server, "gradients") as at:
        at("predict")
        start = number(page, "mse")

        at("try")
        press(page, "run")
        slow = number(page, "mse")
        enter(page, "knobs.rate", 0.02)
        assert number(page, "least") < number(page, "mse") < slow < start

        at("diverge")
        assert number(page, "mse") > start
        enter(page, "knobs.rate", LESSON.facts["near_limit"])
        assert number(page, "mse") < start

        at("curvature")
        assert text(page, "condition") == LESSON.facts["condition"]

        at("explain")
        assert number(page, "gradient1") < 0
        drag(page, handle, 0, -120)
        assert number(page, "gradient1") > 0

        at("outlier")
        pull = number(page, "pull_gaussian")
        drag(page, handle, 0, -100)
        assert number(page, "pull_gaussian") < 1.5 * pull < 0
        assert (number(page, "pull_huber"), number(page, "pull_laplace")) == (-3, -1)

        at("three-losses")
        press(page, "run")
        near = {loss: number(page, f"slope_{loss}") for loss in ("gaussian", "huber", "laplace")}
        drag(page, handle, 0, -80)
        assert [loss for loss in near if number(page, f"slope_{loss}") != near[loss]] == ["gaussian"]

        at("centre")
        line, condition = coefficients(page), number(page, "condition")
        press(page, "centre")
        assert number(page, "condition") < condition / 10
        assert coefficients(page) == pytest.approx(line)
        enter(page, "knobs.rate", LESSON.facts["centred_rate"])
        assert text(page, "arrival") == LESSON.facts["centred_steps"]

        at("closed-form")
        assert [number(page, "best0"), number(page, "best1")] == pytest.approx(line, rel=0.005)

        at("challenge")
        assert not verdict(page)
        for knob, value in {"shift": 5, "unit": 3, "rate": 0.5}.items():
            enter(page, f"knobs.{knob}", value)
        assert verdict(page)
        at("check")
