"""A whole class against a server with its default number of workers, on loopback."""

import asyncio
import random
import statistics
from contextlib import closing

import numpy as np
import orjson
import psutil

from tests.benchmarks import drags
from tests.benchmarks.students import Browser, keep_dragging
from tests.servers import serve

STUDENTS, RUSHING = 300, 100
SECONDS, SECONDS_IN_STEP, READING_SECONDS = 6, 0.4, 3
RUSH_LESSON = "other-noise"
TRUTHS = ("gaussian", "laplace", "heavy_tailed", "contaminated", "skewed")
ATTEMPTS = [
    {"assumed": "gaussian"},
    {"assumed": "laplace"},
    *({"assumed": "huber", "delta": delta} for delta in (0.3, 0.6, 1.3, 2, 3)),
    *({"assumed": "student_t", "df": df} for df in (1, 2, 5, 15, 50)),
]


def megabytes(server):
    family = [supervisor := psutil.Process(server.process.pid), *supervisor.children(recursive=True)]
    return sum(process.memory_info().rss for process in family) / 2**20


async def dragging(server, some_drags, seconds):
    records = [[] for _ in range(STUDENTS)]
    for drag in some_drags:
        drag.body(0)  # The first body takes long to make.
    await asyncio.gather(*[keep_dragging(server.port, record, some_drags, seconds) for record in records])
    statuses = [status for record in records for status, _ in record]
    rates = [len(record) / seconds for record in records]
    return (
        f"{len(statuses) - statuses.count(200)} of {len(statuses):,} refused; "
        f"{statistics.median(rates):.1f} updates/s each, and {min(rates):.1f} at the least; "
        f"{megabytes(server):.0f} MB"
    )


async def rush(server):
    """The 95th percentile of the wait at each slow step, when every choice is made by someone at once."""
    scenes = {scene["step"]: scene for scene in drags.steps_of(RUSH_LESSON)}
    browsers, waits = [Browser(server.port, []) for _ in range(RUSHING)], []
    await asyncio.gather(*[browser.ask(f"/lessons/{RUSH_LESSON}") for browser in browsers])
    await asyncio.sleep(READING_SECONDS)

    async def wait_at(browser, step, choice):
        # What each student dragged in earlier steps is still in their scene.
        knobs = scenes[step]["knobs"] | choice | {"miss": random.uniform(-9, 9)}
        body = orjson.dumps({"scene": scenes[step] | {"knobs": knobs}})
        return await browser.ask(f"/api/v1/views/{RUSH_LESSON}", body)

    for step, choices in (("repeat", [{"truth": truth} for truth in TRUTHS]), ("challenge", ATTEMPTS)):
        asking = [wait_at(each, step, choices[place % len(choices)]) for place, each in enumerate(browsers)]
        waits.append(np.quantile(await asyncio.gather(*asking), 0.95))
    for browser in browsers:
        with closing(browser):
            assert {status for status, _ in browser.record} == {200}
    return " and ".join(f"{wait:.2f} s" for wait in waits)


def rows(every_step):
    in_lesson_11 = [drag for drag in every_step if drag.scene["page"] == "gradients"]
    with serve(env={"WHYSQUARED_WORKERS": ""}) as server:
        yield (
            f"{RUSHING} students reach lesson 9’s repeats and challenge, p95",
            asyncio.run(rush(server)),
            "",
            "1 s",
        )
        for where, some_drags, seconds in [
            ("in lesson 11", in_lesson_11, SECONDS),
            ("in the lab, four models of 50 rows", [drags.in_lab(50)], SECONDS),
            (f"through all {len(every_step)} steps", every_step, SECONDS_IN_STEP * len(every_step)),
        ]:
            found = asyncio.run(dragging(server, some_drags, seconds))
            yield f"{STUDENTS} students drag {where}", found, "", "none refused"
