"""A walk through each kind of page, in Firefox and in WebKit."""

import re
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.other_browsers.browsers import firefox, webkit
from tests.other_browsers.reporting_app import MARK
from tests.servers import free_port, serve
from whysquared.charts.picture import number
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import for_practice
from whysquared.lessons import LESSONS
from whysquared.lessons.by_eye import OPENING
from whysquared.scene import points_of

pytestmark = [pytest.mark.other_browsers, pytest.mark.parametrize("browser", [firefox, webkit])]

X, Y = [1, 2, 3, 5, 8, 13], [2.5, 2.9, 4.4, 5.1, 9.3, 12.8]


@pytest.fixture(scope="module")
def server():
    port = free_port()
    factory = "tests.other_browsers.reporting_app:create_reporting_app"
    options = ["--factory", factory, "--app-dir", Path(__file__).parents[2], "--port", str(port)]
    options += ["--log-level", "warning", "--timeout-graceful-shutdown", "1"]
    with serve(*options, port=port, command=[sys.executable, "-m", "uvicorn"]) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """A fresh profile. A script error in any browser fails the test, unless it is in `page.provoked`."""
    before = len(server.output)
    with browser() as page:
        page.errors, page.provoked = lambda: re.findall(f"{MARK}(.*)", server.output[before:]), []
        yield page
    assert page.errors() == page.provoked


def least_squares(x, y):
    return pytest.approx(np.polyfit(x, y, 1)[::-1])


def assert_drawn(page):
    """Every point is painted where it can be grabbed, the rest is mostly clear, and the axes have numbers."""
    assert all(map(page.is_painted_under, page.points()))
    assert page.painted_share() < 0.7
    page.in_chart("*[local-name()='text'][number(.) > 0]")


def test_script_errors_are_noticed(page, server):
    """Otherwise the other tests' silence would prove nothing."""
    page.visit(server.url)
    page.driver.execute_script(
        "document.head.appendChild(document.createElement('script')).src = '/broken.js'"
    )
    page.until(lambda: len(page.errors()) == 3)
    page.provoked = page.errors()


def test_the_explorer(page, server):
    page.visit(server.url)
    assert_drawn(page)
    assert "too old" not in page.all("//body")[0].text
    opening = page.coefficients()
    page.drag(page.points()[0], -80)
    dragged = page.coefficients()
    assert dragged[0] > opening[0] and dragged[1] < opening[1]
    assert_drawn(page)
    page.press("add-outlier")
    edited = page.coefficients()
    assert edited != dragged
    page.reload()
    assert page.coefficients() == edited
    assert_drawn(page)


def test_a_lesson(page, server):
    page.visit(f"{server.url}/lessons/by-eye")
    option = LESSONS["by-eye"].questions["balance"].options[0]
    page.press(option.text)
    page.shows("Positive and negative residuals cancel")
    page.press("Next")
    page.shows("Choose a line by looking")
    page.press("Next")
    before = page.all("//*[@data-value='sse']")[0].text
    page.drag(page.handles()[0], 60)
    after = page.all("//*[@data-value='sse']")[0].text
    assert after != before
    page.reload()
    page.shows(f"Your SSE is {after}")
    page.press("Next")
    points = points_of(OPENING)
    assert page.coefficients() == least_squares(points.x, points.y)
    assert 0.01 < page.painted_share() < 0.7


def test_the_lab(page, server):
    page.visit(f"{server.url}/lab")
    page.press("Use your own")
    (box,) = page.all("//dialog//textarea")
    box.send_keys(Keys.ENTER.join(["load,length", *(f"{x},{y}" for x, y in zip(X, Y, strict=True))]))
    for key in "axv":  # Select, cut and paste, through the browser's own clipboard.
        box.send_keys(Keys.CONTROL, key)
    page.press("Use this data")
    page.until(lambda: len(page.points()) == len(X))
    assert page.coefficients() == least_squares(X, Y)
    assert_drawn(page)
    page.points()[0].click()
    page.settle()
    assert page.coefficients() == least_squares(X[1:], Y[1:])
    page.reload()
    assert page.coefficients() == least_squares(X[1:], Y[1:])


def test_a_network_trains(page, server):
    page.visit(f"{server.url}/lessons/any-curve?step=train")
    (canvas,) = page.in_chart("canvas[@role='img']")
    assert "for 0 steps" in canvas.get_attribute("aria-label")
    page.press("train")
    page.until(lambda: "for 300 steps" in canvas.get_attribute("aria-label"))
    assert 0.01 < page.painted_share() < 0.7


def test_a_figure_is_made_ready_to_save(page, server):
    page.visit(server.url)
    page.press("Share")
    page.press("Save a figure for slides or a report")
    (preview,) = page.all("//dialog[@id='export']//img")
    width = page.until(lambda: preview.get_property("naturalWidth"))
    assert width / preview.get_property("naturalHeight") == pytest.approx(16 / 9, abs=0.01)  # Whole pixels.


def test_practice(page, server):
    page.visit(f"{server.url}/practice?task=weighted-mean")
    page.all("//*[@data-part='question']//table")
    (variant,) = parse_qs(urlsplit(page.driver.current_url).query)["variant"]
    (box,) = page.all("//main//input")
    box.send_keys(str(for_practice(TASKS["weighted-mean"], int(variant)).key), Keys.ENTER)
    page.shows("is right")


def test_a_lecture_is_copied_and_presented(page, server):
    page.visit(f"{server.url}/teach")
    page.press("Why do we square the errors?")
    page.all("//body[@data-ready]//button[contains(., 'Copy and change')]")[0].click()
    page.all("//button[normalize-space()='Write a question']")
    page.press("Present")
    page.press("Next: show the answer")
    page.press("Next")
    page.shows("2 of ")
    page.reload()
    page.shows("2 of ")
    assert 0.005 < page.painted_share() < 0.7


def test_a_class(page, browser, server):
    teacher = page
    teacher.visit(f"{server.url}/class")
    teacher.press("Start a class")
    link = teacher.all("//a[contains(@href, 'class#')]")[0].get_attribute("href")
    with browser() as student:
        student.visit(link)
        teacher.shows("1 joined")
        opening = student.coefficients()
        student.drag(student.handles()[0], 60)
        line = student.coefficients()
        assert line != opening
        student.press("Send my line")
        student.shows("Your answer was received")
        teacher.shows("1 answered")
        student.reload()
        student.shows("Your answer was received")

        teacher.press("Show answers")
        points = points_of(OPENING)
        squares = np.sum((points.y - line[0] - line[1] * points.x) ** 2)
        for screen in (teacher, student):
            screen.shows("1 line fitted by eye")
            screen.shows(f"SSE in the class is {number(squares)}")
            screen.settle()
            assert screen.coefficients() == least_squares(points.x, points.y)
            assert 0.005 < screen.painted_share() < 0.7
