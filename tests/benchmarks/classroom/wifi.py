"""One student's browser at 2 Mbit/s and 40 ms, beside the Dash app on the same link."""

import asyncio
import secrets
import statistics
from contextlib import closing

from playwright.sync_api import sync_playwright

from tests.benchmarks import drags
from tests.benchmarks.explorer import serve_dash
from tests.benchmarks.stopwatch import ROUND_TRIP, SHARED_WIFI, WATCH, drag_rate, slow_link, timed_page
from tests.benchmarks.students import Browser, keep_dragging
from tests.browser import driving
from tests.browser.classroom import attending
from tests.servers import serve
from whysquared.scene import Scene, links, points_of

LABELLED = (
    "() => ['x', 'y'].every((axis) => document.querySelector(`.${axis}tick text`)) && performance.now()"
)


def first_visit(browser, link):
    """Seconds until the chart has tick labels on both axes, on a first visit, and the bytes by then."""
    with driving.watched(browser, viewport=driving.DESKTOP) as page:
        before = link.bytes
        page.goto(link.url, wait_until="commit")
        seconds = page.wait_for_function(LABELLED, timeout=120_000).json_value() / 1000
        return f"{seconds:.1f} s ({(link.bytes - before) / 1000:,.0f} kB)"


def phone_bytes(browser, server):
    with (
        driving.watched(browser, viewport=driving.DESKTOP) as teacher,
        slow_link(server.port, ROUND_TRIP, SHARED_WIFI) as link,
        driving.watched(browser, viewport=driving.PHONE) as phone,
    ):
        invitation = attending.start(teacher, attending.site(server))
        attending.join(phone, invitation.replace(f":{server.port}", f":{link.port}"))
        driving.drag(phone, phone.locator(".board .handle").first, 0, -30)
        driving.press(phone, "Send my line")
        phone.wait_for_timeout(3000)  # Anything that the page fetches when it is idle counts too.
        return link.bytes


def rate_of(page, link, drag, seconds):
    """Opens the drag's scene as a link, and moves its grip towards the middle of its chart or track."""
    place = {"explorer": "", "lab": "lab"}.get(drag.scene["page"], f"lessons/{drag.scene['page']}")
    with page.expect_response("**/links/open") as opening:
        page.goto(f"{link.url}/{place}#{links.to_fragment(Scene.model_validate(drag.scene))}")
    opening.value.finished()
    driving.with_axes(page)
    page.evaluate("watch.anyChart = true")
    grip = page.locator(drag.grip)
    grip.scroll_into_view_if_needed()
    if grip.get_attribute("type") == "range":
        box = grip.bounding_box()
        return drag_rate(page, (box["x"] + 12, box["y"] + box["height"] / 2), box["width"] - 24, 0, seconds)
    (x, y), (across, down) = map(driving.centre, (grip, grip.locator("xpath=ancestor::*[@class='area']")))
    return drag_rate(page, grip, 110 if x < across else -110, 130 if y < down else -130, seconds)


async def rate_with_own_table(link, rows, seconds=3):
    """A simulated student drags the assumed σ, once the table has gone up the link."""
    scene = drags.in_lab(rows).scene
    points, key = points_of(Scene.model_validate(scene)), secrets.token_hex(16)
    columns = [{"name": name, "values": getattr(points, name).round(4).tolist()} for name in "xy"]
    whole = scene | {"data": {"source": "table", "columns": columns}}
    drag = drags.Drag("own table", whole, drags.sliding("model.noise.scale", 0.5, 3))
    with closing(Browser(link.port, record := [], f"Keep-Table: {key}\r\n")) as browser:
        await browser.ask(drag.path, drag.body(0))
    drag.scene = {part: value for part, value in scene.items() if part != "data"}
    await keep_dragging(link.port, record, [drag], seconds, f"Use-Table: {key}\r\n")
    assert {status for status, _ in record} == {200}
    return (len(record) - 1) / seconds


def rows(in_lessons):
    with (
        serve() as ours,
        serve_dash() as dash,
        sync_playwright() as playwright,
        driving.launch(playwright) as browser,
        slow_link(ours.port, ROUND_TRIP, SHARED_WIFI) as link,
        slow_link(dash.port, ROUND_TRIP, SHARED_WIFI) as dash_link,
    ):
        visits = first_visit(browser, link), first_visit(browser, dash_link)
        yield "first visit, until the chart has axes and tick labels", *visits, "2 s"
        yield "a phone joins a class and answers", f"{phone_bytes(browser, ours) / 1000:.0f} kB", "", "300 kB"
        with timed_page(browser, dash_link.url) as page:
            rival = drag_rate(page, page.get_by_role("slider"), 300)
        with driving.watched(browser, viewport=driving.DESKTOP) as page:
            page.add_init_script(WATCH)
            found = " / ".join(f"{rate_of(page, link, drag, 2):.0f}" for drag in drags.in_explorer())
            yield "updates/s on the explorer: a point / assumed σ / true σ", found, f"{rival:.0f}", "50"
            rates = {drag.name: rate_of(page, link, drag, 0.8) for drag in in_lessons}
            slowest, under = min(rates, key=rates.get), sum(rate < 30 for rate in rates.values())
            middle = statistics.median(rates.values())
            found = f"{rates[slowest]:.0f} ({slowest}); {under} under 30; median {middle:.0f}"
            yield f"updates/s in the slowest of {len(rates)} steps of the lessons", found, "", "30"
            for count, target in ((50, "30"), (100_000, "20")):
                found = f"{rate_of(page, link, drags.in_lab(count), 2):.0f}"
                yield f"updates/s in the lab, four models of {count:,} rows", found, "", target
    with serve() as ours, slow_link(ours.port, ROUND_TRIP, SHARED_WIFI) as link:
        found = f"{asyncio.run(rate_with_own_table(link, 100_000)):.0f}"
        yield "the same with a table of one’s own (replies/s, without a browser)", found, "", "20"
