"""What a page needs before it is usable, counted in bytes and in order: times would depend on the machine."""

import pytest
from playwright.sync_api import expect

from tests.browser.classroom.attending import follow_me, join, on_step, site, start, vote
from tests.browser.driving import (
    PHONE,
    centre,
    drag,
    forgive,
    hold_back,
    press,
    shows,
    visit,
    watched,
    with_plotly,
)
from tests.browser.lessons.walking import advance

PLOTLY = "**/plotly.min.js"
BYTES_IN_A_SECOND = 2_000_000 / 8
LONGER_THAN_PLOTLY_WAITS_MS = 2_000
LABELS = """() => [...document.querySelectorAll(".xtick text, .ytick text, .axis-title")].map((label) => {
    const { x, y } = label.getBoundingClientRect();
    return [label.textContent, x, y];
}).filter(([text]) => text)"""


def count_bytes(page):
    """A list that grows by the size of each reply as it was sent, with its headers."""
    sizes, network = [], page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    return sizes


@pytest.mark.parametrize("path", ["", "lab", "lessons/what-sigma-controls"])
def test_axes_come_before_plotly_and_do_not_move_when_it_takes_over(page, server, path):
    sizes, release = count_bytes(page), hold_back(page, PLOTLY)
    visit(page, f"{server.url}/{path}")
    page.evaluate("document.fonts.ready.then(() => {})")
    for ticks in (".xtick", ".ytick"):
        expect(page.locator(".chart").first.locator(ticks).nth(1)).to_be_visible()
    assert 100_000 < sum(sizes) < 1.5 * BYTES_IN_A_SECOND
    expect(page.locator(".main-svg")).to_have_count(0)
    before = page.evaluate(LABELS)
    release()
    with_plotly(page)
    for (text, *place), (earlier_text, *earlier_place) in zip(page.evaluate(LABELS), before, strict=True):
        assert text == earlier_text
        assert place == pytest.approx(earlier_place, abs=0.6)


def test_a_drag_stops_plotlys_download_until_it_has_ended(page, server):
    requests = []
    page.route(PLOTLY, lambda route: requests.append(route))
    with page.expect_request(PLOTLY):
        visit(page, server.url)
    x, y = centre(page.get_by_test_id("point").first)
    page.mouse.move(x, y)
    with page.expect_event("requestfailed", lambda request: "plotly.min" in request.url):
        page.mouse.down()
    for step in range(20):
        page.mouse.move(x, y - 3 * step)
        page.wait_for_timeout(LONGER_THAN_PLOTLY_WAITS_MS / 10)
    assert len(requests) == 1
    page.unroute(PLOTLY)
    page.mouse.up()
    with_plotly(page)
    forgive(page, "ERR_ABORTED")


def test_contours_say_that_they_are_loading(page, server):
    release = hold_back(page, PLOTLY)
    page.goto(f"{server.url}/lessons/bell-to-parabola?step=surface", wait_until="commit")
    shows(page, "The contour lines are loading")
    expect(page.get_by_test_id("surface-chart").locator(".xtick").first).to_be_visible()
    release()
    expect(page.locator(".contour").first).to_be_attached()
    expect(page.get_by_text("are loading")).to_have_count(0)


def test_a_phone_joins_draws_a_line_follows_and_votes_within_300_kb(browser, page, server):
    link = start(page, site(server))
    with watched(browser, viewport=PHONE) as phone:
        sizes, requests = count_bytes(phone), []
        phone.on("request", lambda request: requests.append(request.url))
        visit(phone, f"{site(server)}/class")
        phone.wait_for_timeout(LONGER_THAN_PLOTLY_WAITS_MS)
        join(phone, link)
        expect(phone.locator(".board .xtick").first).to_be_visible()
        drag(phone, phone.locator(".board .handle").first, 0, -30)
        press(phone, "Send my line")
        shows(phone, "Your answer was received")

        visit(page, f"{site(server)}/lessons/by-eye")
        while not page.locator(".question").filter(visible=True).count():
            assert advance(page)
        follow_me(page)
        press(page, "Ask the class")
        on_step(phone, page.locator(".step").filter(visible=True).get_attribute("data-step"))
        vote(phone, 0)

        page.get_by_role("link", name="Class screen").click()
        page.get_by_label("Another question").select_option("gradients.convex")
        press(page, "Ask")
        expect(phone.locator(".question-figure")).to_contain_text("The MSE of every line")
        phone.wait_for_timeout(LONGER_THAN_PLOTLY_WAITS_MS)
        assert 100_000 < sum(sizes) <= 300_000
        assert not [address for address in requests if "plotly.min" in address]
