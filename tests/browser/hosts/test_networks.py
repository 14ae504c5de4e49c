"""Every page works on the networks that schools have. The browser can resolve no outside name."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.driving import coefficients, press, settle, with_axes
from tests.proxy import PREFIX, nginx
from tests.servers import serve
from tests.web.site import check_every_page, check_the_api


@pytest.fixture(scope="module")
def prefixed():
    with serve("--root-path", PREFIX) as server:
        yield server


@pytest.fixture(
    scope="module",
    params=["direct", *(pytest.param(proxy, marks=pytest.mark.services) for proxy in ("keeps", "strips"))],
)
def site(request, server):
    """The site's root on loopback, straight or through nginx."""
    if request.param == "direct":
        yield f"{server.url}/"
    else:
        with nginx(request.getfixturevalue("prefixed").port, strip=request.param == "strips") as proxy:
            yield f"{proxy.url}{PREFIX}/"


def at_school(url):
    """Plain http under another name than localhost, where browsers withhold some of their powers."""
    return url.replace("127.0.0.1", "class.test")


@pytest.fixture
def requests(page):
    made = []
    page.on("request", lambda request: made.append(request.url))
    return made


def strays(requests, root):
    return [url for url in requests if not url.startswith((root, "data:", "blob:"))]


def wait_for_page(frame, path):
    if path == "docs":
        frame.locator(".opblock").first.wait_for()
    else:
        settle(frame)


def test_every_page_works_and_asks_nothing_of_another_host(page, requests, site):
    with httpx.Client(base_url=site, timeout=60) as client:
        paths = check_every_page(client)
        check_the_api(client)
    for path in paths:
        page.goto(at_school(site) + path)
        wait_for_page(page, path)
        assert not page.errors, path
    assert page.evaluate("isSecureContext") is False
    assert not strays(requests, at_school(site))
    assert not page.context.cookies()


def test_the_explorer_draws_and_answers(page, requests, site):
    page.goto(at_school(site).rstrip("/"))
    with_axes(page)
    before = coefficients(page)
    press(page, "add-outlier")
    assert coefficients(page) != before
    assert not strays(requests[1:], at_school(site))


def test_the_reference_can_be_tried_out(page, requests, site):
    page.goto(f"{at_school(site)}docs")
    block = page.locator(".opblock", has=page.locator('[data-path="/api/v1/fit"]'))
    block.locator(".opblock-summary-control").click()
    with page.expect_response(f"{at_school(site)}api/v1/fit") as answer:
        block.get_by_role("button", name="Execute").click()
    assert answer.value.json()["coefficients"]
    expect(block.locator(".live-responses-table")).to_contain_text("coefficients")
    assert not strays(requests, at_school(site))


def test_a_lost_visitor_finds_the_way_back(page, site):
    assert page.goto(f"{at_school(site)}lessons/no/such/").status == 404
    settle(page)
    assert ["404" in error for error in page.errors] == [True]
    page.errors.clear()
    page.get_by_role("link", name="Open the explorer").click()
    page.get_by_test_id("data-chart").wait_for()
    assert page.url.partition("#")[0] == at_school(site)


@pytest.fixture
def course_page():
    """Another site, whose page frames the address that follows its `?`."""

    class Course(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{urlsplit(self.path).query}" width=1200 height=700>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Course) as course:
        threading.Thread(target=course.serve_forever).start()
        yield f"http://127.0.0.1:{course.server_port}/?"
        course.shutdown()


def test_every_page_works_in_another_sites_frame(page, server, course_page):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        paths = check_every_page(client)
    # Many browsers refuse storage to a frame from another site.
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }""")
    for path in reversed(paths):
        page.goto(f"{course_page}{at_school(server.url)}/{path}")
        (frame,) = page.main_frame.child_frames
        wait_for_page(frame, path)
        assert not page.errors, path
    before = coefficients(frame)
    press(frame, "add-outlier")
    assert coefficients(frame) != before
