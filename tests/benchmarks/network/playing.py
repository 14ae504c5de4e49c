"""Pressing Train in lesson 13: one browser on a slow link, and then a class, against two workers."""

import asyncio
import statistics
import time

import numpy as np
import orjson
from playwright.sync_api import expect, sync_playwright

from tests.benchmarks import drags
from tests.benchmarks.stopwatch import ROUND_TRIP, SHARED_WIFI, slow_link
from tests.benchmarks.students import keep_dragging
from tests.browser import driving
from tests.servers import serve
from whysquared.lessons.any_curve.runs import STEPS

SLUG, SECONDS = "any-curve", 4.5
PLAYED = ("train", "outlier", "losses", "spread", "between", "longer", "challenge")
CLASSES = (30, 300)
# The time of the press, and of each screen refresh that shows another step of the run than the one before.
WATCH = """() => {
  window.run = { frames: [] };
  addEventListener("pointerup", (event) => { run.pressed = event.timeStamp; }, true);
  const shown = () => Number(document.querySelector(".area > canvas").ariaLabel.match(/for (\\d+) step/)[1]);
  let last = shown();
  (function look() {
    if (shown() !== last && shown() > 0) run.frames.push(performance.now());
    last = shown();
    requestAnimationFrame(look);
  })();
}"""


def played(page, link, step):
    """Seconds from the press to the first trained curve, and updates a second from then on."""
    driving.visit(page, f"{link.url}/lessons/{SLUG}?step={step}")
    driving.with_plotly(page)
    if step == "outlier":
        driving.press(page, "add-outlier")
    page.evaluate(WATCH)
    page.get_by_test_id("train").click()
    page.wait_for_timeout(1000 * SECONDS + 300)
    expect(page.get_by_test_id("train")).to_have_text("Train")
    pressed, frames = page.evaluate("[run.pressed, run.frames]")
    return (frames[0] - pressed) / 1000, 1000 * (len(frames) - 1) / (frames[-1] - frames[0])


class OwnRun:
    """A student who has moved a point to a place of their own, so that nobody shares their run."""

    def __init__(self, drag, height):
        self.path, self.began = drag.path, None
        self.request = drag.request(0) | {"known": drag.known}
        self.request["scene"]["edits"]["moved"] = {"0": [5, height]}

    def body(self, _):
        self.began = self.began or time.perf_counter()
        played = (time.perf_counter() - self.began) / SECONDS
        self.request["scene"]["knobs"]["steps"] = min(STEPS, 1 + round(STEPS * played))
        return orjson.dumps(self.request)


async def class_trains(server, students):
    scene = next(scene for scene in drags.steps_of(SLUG) if scene["step"] == "outlier")
    drag = drags.Drag("train", scene, drags.sliding("knobs.steps", 0, STEPS, whole=True))
    runs = [
        OwnRun(drag, height) for height in np.random.default_rng(students).uniform(0, 10, students).tolist()
    ]
    records = [[] for _ in runs]
    await asyncio.gather(
        *[
            keep_dragging(server.port, record, [run], SECONDS)
            for run, record in zip(runs, records, strict=True)
        ]
    )
    statuses = [status for record in records for status, _ in record]
    return (
        f"first frame {np.quantile([record[0][1] for record in records], 0.95):.3f} s (p95); "
        f"{statistics.median(map(len, records)) / SECONDS:.1f} updates/s each; "
        f"{len(statuses) - statuses.count(200)} of {len(statuses):,} refused"
    )


def rows():
    with serve(env={"WHYSQUARED_WORKERS": "2"}) as server:
        with (
            sync_playwright() as playwright,
            driving.launch(playwright) as browser,
            slow_link(server.port, ROUND_TRIP, SHARED_WIFI) as link,
            driving.watched(browser, viewport=driving.DESKTOP, reduced_motion="no-preference") as page,
        ):
            waits, rates = zip(*[played(page, link, step) for step in PLAYED], strict=True)
        where = f"in {len(PLAYED)} steps of lesson 13"
        found = f"median {statistics.median(waits):.2f} s; worst {max(waits):.2f} s"
        yield f"from Train to the first frame, {where}", found, "0.3 s"
        yield (
            "updates/s while those runs play",
            f"median {statistics.median(rates):.0f}; worst {min(rates):.0f}",
            "50",
        )
        for students in CLASSES:
            found = asyncio.run(class_trains(server, students))
            yield (
                f"{students} students press Train within 0.25 s, each on their own data",
                found,
                "none refused",
            )
