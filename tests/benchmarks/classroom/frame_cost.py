"""The processor time and the bytes of a frame. The unit of time is the explorer's frame in release 0.1.0."""

import asyncio
import statistics
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import orjson
import psutil

from tests.benchmarks import drags
from tests.benchmarks.students import Browser
from tests.servers import serve, wait_until

FIRST_RELEASE = "849896e"
FRAMES, ROUNDS = 20, 3


@contextmanager
def first_release():
    """Its folders are laid out as they are when installed."""
    with tempfile.TemporaryDirectory() as folder:
        for part, place in (("app", ""), ("static", "static/"), ("templates", "templates/")):
            command = ["git", "archive", f"--prefix=whysquared/{place}", f"{FIRST_RELEASE}:{part}"]
            archive = subprocess.check_output(command, cwd=Path(__file__).parents[3])
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with serve(env={"PYTHONPATH": folder}) as server:
            yield server


def processor_seconds(server):
    """Of the server and its pools. Linux counts this in nanoseconds, where psutil gives hundredths."""
    processes = [worker := psutil.Process(server.process.pid), *worker.children()]
    files = [file for each in processes for file in Path(f"/proc/{each.pid}/task").glob("*/schedstat")]
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


def is_idle(server):
    before = processor_seconds(server)
    time.sleep(0.5)
    return processor_seconds(server) - before < 0.01


async def frame(server, path, bodies):
    """Its mean seconds and bytes, with the reply's headers. The first request only opens the way."""
    with closing(Browser(server.port, record := [])) as browser:
        await browser.ask(path, bodies[0])
        began, browser.bytes = processor_seconds(server), 0
        for body in bodies[1:]:
            await browser.ask(path, body)
        seconds = processor_seconds(server) - began
    assert {status for status, _ in record} == {200}, path
    return seconds / len(bodies[1:]), browser.bytes / len(bodies[1:])


@dataclass
class Cost:
    drag: drags.Drag
    time: float
    bytes: float


@dataclass
class Costs:
    explorer: Cost
    lab: Cost
    lessons: list[Cost]

    def one_for_each_step(self, by, with_grip=False):
        """The drag that costs most, in each step that has any."""
        costs = [cost for cost in self.lessons if cost.drag.grip or not with_grip]
        steps = groupby(costs, lambda cost: (cost.drag.path, cost.drag.scene["step"]))
        return [max(step, key=lambda cost: getattr(cost, by)).drag for _, step in steps]

    def rows(self):
        slowest = max(self.lessons, key=lambda cost: cost.time)
        largest = max(self.lessons, key=lambda cost: cost.bytes)
        over = sum(cost.time > 2 for cost in self.lessons)
        yield "size of a frame: the explorer", f"{self.explorer.bytes / 1000:.1f} kB", "", ""
        yield "the largest in any lesson", f"{largest.bytes / 1000:.1f} kB ({largest.drag.name})", "", ""
        yield "server time for a frame: the explorer", f"{self.explorer.time:.2f}×", "", "1×; aim 0.5×"
        found = f"{slowest.time:.2f}× ({slowest.drag.name}); {over} over 2×"
        yield f"the slowest of {len(self.lessons)} frames in the lessons", found, "", "2×"
        yield "the lab, four models of 50 rows", f"{self.lab.time:.1f}×", "", "5×"


def measure(server, in_lessons):
    """The two servers take turns, so that both meet the same load on the machine."""
    point, places = drags.in_explorer()[0], np.random.default_rng(0)
    # That release refuses the fields that scenes have gained since.
    old_bodies = [
        orjson.dumps(sent | {"scene": {part: sent["scene"][part] for part in ("data", "model", "edits")}})
        for sent in map(point.request, np.linspace(0, 1, FRAMES + 1))
    ]

    async def cost(drag, rounds=ROUNDS):
        ratios = []
        for _ in range(rounds):
            bodies = [drag.body(share) for share in np.sort(places.random(FRAMES + 1))]
            seconds, size = await frame(server, drag.path, bodies)
            ratios.append(seconds / (await frame(old, point.path, old_bodies))[0])
        return Cost(drag, statistics.median(ratios), size)

    async def every_cost():
        explorer, lab = await cost(point, 15 * ROUNDS), await cost(drags.in_lab(50), 3 * ROUNDS)
        return Costs(explorer, lab, [await cost(drag) for drag in in_lessons])

    with first_release() as old:
        wait_until(lambda: is_idle(server))  # Its pools may still be starting.
        return asyncio.run(every_cost())
