"""How long a teacher waits for a question bank of every task. The first request also starts the pool."""

import time

import httpx

from tests.servers import serve

HEAD = ("variants", "Moodle", "QTI", "CSV")


def rows():
    with serve() as server, httpx.Client(base_url=server.url, timeout=120) as client:

        def timed(kind, variants):
            began = time.perf_counter()
            reply = client.post("/api/v1/homework", json={"format": kind, "variants": variants})
            size = len(reply.raise_for_status().content)
            return f"{time.perf_counter() - began:.1f} s, {size / 1e6:.1f} MB"

        for variants in (200, 30, 300):
            yield variants, *(timed(kind, variants) for kind in ("moodle", "qti", "csv"))
