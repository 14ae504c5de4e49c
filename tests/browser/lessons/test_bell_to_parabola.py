import math

import pytest

from tests.browser.driving import (
    DESKTOP,
    PHONE,
    PROJECTOR,
    drag,
    enter,
    number,
    press,
    text,
    visit,
    with_axes,
)
from tests.browser.lessons.walking import advance, verdict, walk


def test_the_lesson_shows_what_it_says(page, server):
    title, handle = page.locator(".chart h2").first, page.locator(".handle")
    with walk(page, server, "bell-to-parabola") as at:
        at("predict")
        assert "density" in title.inner_text()

        at("log")
        press(page, "Take the log")
        assert title.inner_text() == "The log of the density, log p(r)"
        assert number(page, "log_p") == pytest.approx(math.log(number(page, "p")), abs=0.01)

        at("flip")
        press(page, "Change the sign")
        before = number(page, "quadratic") / number(page, "r") ** 2
        drag(page, handle, -120, 0)
        assert number(page, "r") < 1
        assert number(page, "quadratic") / number(page, "r") ** 2 == pytest.approx(before, rel=0.03)

        at("algebra")
        titles = [title.inner_text()]
        for _ in range(2):
            advance(page)
            titles.append(title.inner_text())
        assert titles == ["The density, p(r)", "The log of the density, log p(r)", "The loss, −log p(r)"]

        at("sum")
        penalty, constant = number(page, "penalty"), text(page, "log_term")
        enter(page, "knobs.slope", 0.3)
        assert number(page, "penalty") > penalty
        assert text(page, "log_term") == constant

        at("surface")
        worse = number(page, "nll")
        drag(page, handle, 0, -150)
        assert number(page, "least") < number(page, "nll") < worse
        press(page, "Go to the best line")
        assert text(page, "nll") == text(page, "least")

        at("five")
        names = {"log_likelihood": -1, "nll": 1, "j": 1, "mse": 1}
        tilted = {name: sign * number(page, name) for name, sign in names.items()}
        enter(page, "knobs.slope", number(page, "best_slope"))
        assert all(sign * number(page, name) < tilted[name] for name, sign in names.items())

        at("challenge")
        assert not verdict(page)
        drag(page, handle, 75, 140)
        assert verdict(page)
        at("check")


def test_the_surface_survives_a_change_of_size(page, server):
    visit(page, f"{server.url}/lessons/bell-to-parabola?step=surface")
    for size in (DESKTOP, PROJECTOR, PHONE):
        page.set_viewport_size(size)
        with_axes(page)
        assert page.locator(".contourlevel").count() > 5
