"""The explorer beside Dash: many points, input to paint, and requests served. Needs wrk."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import rival_dash
from tests.benchmarks.stopwatch import ROUND_TRIP, drag_rate, input_to_paint, slow_link, timed_page
from tests.browser.driving import centre, enter, launch
from tests.servers import clean_environment, free_port, running, serve
from whysquared.explorer.figure import OPENING
from whysquared.scene import Edits, Simulated

HEAD = ("what", "Why Squared", "Dash, one chart of 50 points", "target")


@contextmanager
def serve_dash():
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "gunicorn",
        "rival_dash:server",
        "-b",
        f"127.0.0.1:{port}",
        "--threads",
        "4",
    ]
    command += ["--pythonpath", str(Path(__file__).parent), "--no-control-socket"]
    env = clean_environment() | {"OPENBLAS_NUM_THREADS": "1", "DASH_DISABLE_VERSION_CHECK": "true"}
    with tempfile.TemporaryDirectory() as folder, running(command, port, folder, env, ready="/") as server:
        yield server


def our_drags(browser, url, n, slowdown):
    with timed_page(browser, url) as page:
        enter(page, "data.n", n)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        rates = [[], [], []]
        for way in (1, -1, 1):
            page.evaluate("watch.anyChart = false")
            # The point is dragged back to where it began, so the same one is under the mouse each time.
            if way == 1:
                home = centre(page.get_by_test_id("point").first)
            start = home if way == 1 else (home[0] + 120, home[1] - 240)
            rates[0].append(drag_rate(page, start, 120 * way, -240 * way))
            page.evaluate("watch.anyChart = true")
            for rate, name in zip(rates[1:], ("assumed-sigma", "true-sigma"), strict=True):
                x, y = centre(page.get_by_test_id(name))
                rate.append(drag_rate(page, (x - 110 * way, y), 220 * way))
            enter(page, "data.sigma", 1.2)
        return " / ".join(f"{statistics.median(rate):.0f}" for rate in rates)


def requests_a_second(url, body):
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f'wrk.method, wrk.body = "POST", [==[{json.dumps(body)}]==]\n')
        script.write('wrk.headers["Content-Type"] = "application/json"\n')
        script.write('wrk.headers["Accept-Encoding"] = "gzip"\n')
        script.flush()
        report = subprocess.check_output(["wrk", "-t1", "-c30", "-d3s", "-s", script.name, url], text=True)
    assert "Non-2xx" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def rows():
    with (
        serve() as ours,
        serve_dash() as dash,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        with slow_link(dash.port, ROUND_TRIP) as link, timed_page(browser, link.url) as page:
            rival = f"{drag_rate(page, page.get_by_role('slider'), 300):.0f}"
        with slow_link(ours.port, ROUND_TRIP) as link:
            for n, slowdown, target in [(50, 1, 54), (500, 1, 54), (5000, 1, 30), (50, 4, 30)]:
                what = f"updates/s, {n:,} points" + (f", CPU slowed {slowdown}×" if slowdown > 1 else "")
                yield (
                    what,
                    our_drags(browser, link.url, n, slowdown),
                    rival * ((n, slowdown) == (50, 1)),
                    target,
                )

        with timed_page(browser, ours.url) as page:
            enter(page, "data.n", 50)
            quick = input_to_paint(page, page.get_by_test_id("point").first)
        with timed_page(browser, dash.url) as page:
            slow = input_to_paint(page, page.get_by_role("slider"))
        yield "input to paint on loopback", f"{quick:.1f} ms ({quick / slow:.2f}×)", f"{slow:.1f} ms", "0.6×"

        browser.close()

        scene = OPENING.model_copy(update={"data": Simulated(n=50), "edits": Edits(moved={0: (1.5, 9.25)})})
        held = {"data": [-0.5, 10.5, -3.25, 13], "density": [-7, 7, -0.1, 0.6], "loss": [-7, 7, -1.5, 15]}
        jobs = [
            (f"{ours.url}/api/v1/views/explorer", {"scene": scene.model_dump(mode="json"), "held": held}),
            (f"{dash.url}/_dash-update-component", rival_dash.UPDATE),
        ]
        rounds = [[requests_a_second(*job) for job in jobs] for _ in range(3)]
        many, few = (statistics.median(column) for column in zip(*rounds, strict=True))
        yield "drag requests/s, one worker", f"{many:,.0f} ({many / few:.1f}×)", f"{few:,.0f}", "2×"
