"""The table of docs/speed.md: one student on shared Wi-Fi, the cost of a frame, and a whole class at once."""

import httpx

from tests.benchmarks import drags
from tests.benchmarks.classroom import crowd, frame_cost, wifi
from tests.servers import serve
from whysquared.lessons import LESSONS
from whysquared.web.serving.processes import allow_many_connections

HEAD = ("what", "Why Squared", "Dash", "target")


def rows():
    allow_many_connections()
    with serve() as server, httpx.Client(base_url=server.url, timeout=60) as client:
        in_lessons = [drag for slug in LESSONS for drag in drags.in_lesson(client, slug)]
        costs = frame_cost.measure(server, in_lessons)
    yield from wifi.rows(costs.one_for_each_step(by="bytes", with_grip=True))
    yield from costs.rows()
    yield from crowd.rows(costs.one_for_each_step(by="time"))
