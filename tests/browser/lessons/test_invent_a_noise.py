import pytest
from playwright.sync_api import expect

from tests.browser.driving import centre, choose, coefficients, drag, number, press, text
from tests.browser.lessons.walking import verdict, walk


def handle(page, r):
    return page.get_by_label(f"Height of the sketch at r = {r}".replace("-", "−"))


def sketch(page, *heights):
    """Drags the handles from the Gaussian, whose heights are known, to these heights."""
    press(page, "gaussian")
    middle, beside = centre(handle(page, 0))[1], centre(handle(page, 2))[1]
    pixels = (beside - middle) / (0.3989 - 0.054)
    for r, height in enumerate(heights, start=-3):
        drag(page, handle(page, r), 0, middle + (0.3989 - height) * pixels - centre(handle(page, r))[1])


def test_the_lesson_shows_what_it_says(page, server):
    with walk(page, server, "invent-a-noise") as at:
        at("predict")

        at("try")
        least_squares, loss = coefficients(page), number(page, "at_zero")
        assert number(page, "area") == 1
        before = centre(handle(page, 2))[1]
        drag(page, handle(page, 2), 0, -200)
        assert centre(handle(page, 2))[1] == pytest.approx(before - 200, abs=2)
        assert number(page, "area") > 1.1
        assert number(page, "at_zero") > loss + 0.1
        assert coefficients(page) != pytest.approx(least_squares, abs=0.05)

        at("explain")
        at("lean")

        at("lopsided")
        assert coefficients(page)[0] < least_squares[0] - 0.4
        assert int(text(page, "above").split()[0]) > 15

        at("flat")
        line, point = coefficients(page), page.get_by_test_id("data-chart").get_by_test_id("point").nth(10)
        drag(page, point, 0, 12)
        assert coefficients(page) == pytest.approx(line, abs=1e-6)
        drag(page, point, 0, -140)
        assert coefficients(page) != pytest.approx(line, abs=0.02)

        at("peaks")

        at("two-lines")
        expect(page.get_by_test_id("data-chart")).to_contain_text("2 best lines")
        assert number(page, "nll_between") > 2 * number(page, "nll")
        drag(page, handle(page, -1), 0, 20)
        below = coefficients(page)[0]
        expect(page.get_by_test_id("data-chart")).to_contain_text("The best line")
        drag(page, handle(page, -1), 0, -40)
        assert coefficients(page)[0] > below + 1.9

        at("known")
        assert text(page, "loss_name") == "absolute error"
        robust = number(page, "slope")
        choose(page, "knobs.known", "gaussian")
        assert text(page, "loss_name") == "squared error"
        assert abs(number(page, "slope") - least_squares[1]) > 3 * abs(robust - least_squares[1])

        at("challenge")
        assert not verdict(page)
        sketch(page, 0.01, 0.1, 0.45, 0.05, 0.03, 0.3, 0.03)
        assert number(page, "held_out") < number(page, "gaussian") - 0.3
        assert verdict(page)
        at("check")
