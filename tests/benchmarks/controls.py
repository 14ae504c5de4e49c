"""Every control of every step of every lesson, and of the lab, over a link with a 40 ms round trip."""

from playwright.sync_api import sync_playwright

from tests.benchmarks.stopwatch import ROUND_TRIP, drag_rate, slow_link, timed_page
from tests.browser.driving import centre, choose, enter, launch, press, settle
from tests.servers import serve
from whysquared.lessons import LESSONS

HEAD = ("page", "drags", "slowest, updates/s", "buttons", "slowest, s", "opens in, s")
BUTTONS = "[data-set], [data-glide-to], [data-advance], [data-action], .choice input:not(.tabs :checked)"


def drags(page):
    """Each slider that is not a short list of whole numbers, each handle, and a point that can move."""
    for slider in page.locator(".slider:visible").all():
        low, high = (slider.get_attribute(f"data-{end}") for end in ("low", "high"))
        stops = float(high) - float(low) if slider.get_attribute("data-whole") else float("inf")
        track = slider.locator("[type=range]")
        track.scroll_into_view_if_needed()
        box = track.bounding_box()
        start = (box["x"] + 12, box["y"] + box["height"] / 2)
        if stops >= 100:
            yield slider.get_attribute("data-path"), drag_rate(page, start, box["width"] - 24, seconds=1)
            press(page, "Undo")
    for name, selector in [
        ("handle", ".handle"),
        ("point", ":is([data-editing=all], [data-editing=move]) [data-id]"),
    ]:
        grip = page.locator(selector).last
        if grip.count():
            (x, y), (across, down) = centre(grip), centre(grip.locator("xpath=ancestor::*[@class='area']"))
            yield (
                name,
                drag_rate(page, grip, 110 if x < across else -110, 130 if y < down else -130, seconds=1),
            )


def presses(page):
    for button in page.locator(BUTTONS).filter(visible=True).element_handles():
        if not button.is_visible():
            continue
        page.evaluate("watch.frames = []")
        button.click()
        page.wait_for_timeout(120)
        settle(page)
        frames, pressed = page.evaluate("[watch.frames, watch.input]")
        if frames:  # A button may have had nothing left to change.
            yield button.inner_text() or button.get_attribute("value"), (frames[0] - pressed) / 1000
        page.wait_for_function("() => performance.now() - (watch.frames.at(-1) ?? 0) > 200")


def steps(page):
    for dot in page.locator(".stepper li button").all():
        yield dot.click()


def states_of_the_lab(page):
    """Engel's data under each family with a parameter, then simulated data with four models."""
    page.get_by_text("More options").click()
    for family in ("huber", "student_t", "quantile"):
        yield choose(page, "model.noise.family", family)
    press(page, "Reset")
    page.locator("[name=source]").select_option("simulated")
    press(page, "Add a model")
    yield press(page, "Add a model")


def row(page, name, link):
    page.evaluate("watch.anyChart = true; watch.frames = []")
    page.locator(f"a[href$='{link}']").first.click()
    page.wait_for_function("() => watch.frames.length")
    opens = page.evaluate("watch.frames[0] - watch.input") / 1000
    rates, waits = [], []
    # Opening the page starts a pool's process, which a student's reading gives time for.
    page.wait_for_timeout(1500)
    for _ in states_of_the_lab(page) if name == "lab" else steps(page):
        settle(page)
        waits += presses(page)
        rates += drags(page)
    slowest, longest = (
        min(rates, key=lambda found: found[1]),
        max(waits, key=lambda found: found[1], default=None),
    )
    return (
        name,
        len(rates),
        f"{slowest[1]:.0f} ({slowest[0].rpartition('.')[2]})",
        len(waits),
        f"{longest[1]:.2f}" if longest else "",
        f"{opens:.2f}",
    )


def big_lab_row(page):
    """Four models of many rows, where each picture is four fits."""
    rates = []
    for n in (1_000, 10_000, 100_000):
        enter(page, "data.n", n)
        box = page.locator('[id="data.sigma"]').bounding_box()
        rates.append(drag_rate(page, (box["x"] + 12, box["y"] + box["height"] / 2), box["width"] / 2))
        settle(page)
    return "lab, 1,000 / 10,000 / 100,000 rows", 3, " / ".join(f"{rate:.0f}" for rate in rates), "", "", ""


def rows(pages=(*LESSONS, "lab")):
    with (
        serve() as server,
        slow_link(server.port, ROUND_TRIP) as link,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        timed_page(browser, f"{link.url}/lessons/by-eye") as page,
    ):
        for name in pages:
            page.get_by_role("link", name="Lessons", exact=True).click()
            page.wait_for_selector("[data-script=course][data-ready]")
            yield row(page, name, f"/{name}")
        if pages[-1] == "lab":
            yield big_lab_row(page)
