"""A class against one worker, over loopback: python -m tests.benchmarks.class_load"""

import argparse
import asyncio
import json
import math
import re
import time
from collections import Counter
from contextlib import closing
from urllib.parse import urljoin

import httpx
import numpy as np
import psutil

from tests.benchmarks.drags import in_explorer
from tests.benchmarks.students import Browser, keep_dragging
from tests.servers import serve
from whysquared.web.serving.processes import allow_many_connections

TARGET_P95 = 0.150
CONNECTIONS = 6


def files_of_the_explorer(url):
    """What a browser with an empty cache needs: what the page names, and what those name in turn."""
    named = re.compile(r"""(?:(?:href|src)=|from |import |url\()["']([\w./-]+\.(?:js|css|woff2|svg))["']""")
    paths = ["/"]
    for path in paths:
        # A comment can name a module for its types alone, which no browser fetches.
        text = re.sub(r"(?s)/\*\*.*?\*/", "", httpx.get(url + path).raise_for_status().text)
        found = [] if path.endswith(".woff2") else named.findall(text)
        paths += [new for new in dict.fromkeys(urljoin(path, name) for name in found) if new not in paths]
    return paths


async def open_page(port, record, paths):
    async def fetch_some():
        while waiting:
            await browser.ask(waiting.pop())

    began, waiting = time.perf_counter(), paths[1:]
    with closing(Browser(port, record)) as browser:
        await browser.ask(paths[0])
        await asyncio.gather(*[fetch_some() for _ in range(CONNECTIONS)])
    return time.perf_counter() - began


def heavy_requests():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100_000, 5)).round(6)
    y = (x.sum(axis=1) + rng.standard_t(3, len(x))).round(6)
    fit = {"x": x.tolist(), "y": y.tolist(), "noise": {"family": "student_t"}}
    table = "a,b,c,d,e\n" + "\n".join(",".join(map(str, row)) for row in x.tolist())
    return [("/api/v1/fit", json.dumps(fit).encode()), ("/api/v1/tables", table.encode())]


async def repeat(port, record, request, seconds):
    end = time.perf_counter() + seconds
    with closing(Browser(port, record)) as browser:
        await browser.ask(*request)
        while time.perf_counter() < end:
            await browser.ask(*request)


def megabytes(process):
    return process.memory_info().rss / 2**20


async def peak_memory(worker, work):
    """The most held by the worker, and by any pool's process, while `work` goes on."""
    own = aside = 0
    while not work.done():
        own, aside = max(own, megabytes(worker)), max(aside, *map(megabytes, worker.children()), 0)
        await asyncio.sleep(0.05)
    return own, aside


def summary(record):
    return ", ".join(f"{count} × {status}" for status, count in Counter(s for s, _ in record).most_common())


def all_are(record, *statuses):
    return all(status in statuses for status, _ in record)


async def dragging_class(title, server, options, *meanwhile):
    record = []
    drags = in_explorer()[:1]
    students = [keep_dragging(server.port, record, drags, options.seconds) for _ in range(options.students)]
    await asyncio.gather(*students, *meanwhile)
    median, p95 = np.quantile([took for _, took in record], [0.5, 0.95])
    rate = len(record) / options.seconds
    delays = f"median {median * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms"
    print(f"{title}: {rate:.0f} a second, {delays}; {summary(record)}")
    return p95 if all_are(record, 200) else math.inf


async def measure(server, options):
    worker = psutil.Process(server.process.pid)
    paths = files_of_the_explorer(server.url)
    print(f"Idle: {megabytes(worker):.0f} MB")

    opened = []
    times = await asyncio.gather(*[open_page(server.port, opened, paths) for _ in range(options.openers)])
    print(
        f"{options.openers} open the page ({len(paths)} files) within {max(times):.1f} s:",
        summary(opened),
    )

    alone = await dragging_class(f"{options.students} drag", server, options)

    heavy, requests = [], heavy_requests()
    meanwhile = [repeat(server.port, heavy, request, options.seconds) for request in requests]
    beside = await dragging_class("The same beside 100,000-row fits and uploads", server, options, *meanwhile)
    print(f"  p95 is {beside / alone:.2f} times what it was; the large requests: {summary(heavy)}")

    flooded = []
    flood = asyncio.gather(*[repeat(server.port, flooded, requests[1], 0) for _ in range(options.uploads)])
    own, aside = await peak_memory(worker, flood)
    print(f"{options.uploads} uploads of {len(requests[1][1]) / 2**20:.1f} MB at once: {summary(flooded)}")
    print(f"  at most {own:.0f} MB in the worker and {aside:.0f} MB in a pool's process")
    return max(alone, beside) < TARGET_P95 and all_are(opened + heavy, 200) and all_are(flooded, 200, 503)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"students": 100, "openers": 300, "uploads": 100, "seconds": 10}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    allow_many_connections()
    began = time.perf_counter()
    with serve() as server:
        print(f"Ready in {time.perf_counter() - began:.2f} s")
        if not asyncio.run(measure(server, options)):
            raise SystemExit(f"There were errors, or a p95 over {TARGET_P95 * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
