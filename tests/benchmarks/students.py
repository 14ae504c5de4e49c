"""Simulated students. They share the machine with the server, so they speak bare HTTP to cost it little.

They pace their requests by the rule in static/js/core/loop.js, whose constants are read from that file.
"""

import asyncio
import random
import re
import time
from contextlib import closing
from pathlib import Path

LOOP = (Path(__file__).parents[2] / "static/js/core/loop.js").read_text(encoding="utf-8")
PACE = {name: int(value) for name, value in re.findall(r"const (\w+) = (\d+);", LOOP)}
FRAME = 1 / 60
SPARE, SLOW, MAX_PAUSE = (PACE[name] / 1000 for name in ("SPARE_MS", "SLOW_MS", "MAX_PAUSE_MS"))


class Browser:
    """Keeps its connections alive, and notes the status and the time of every request."""

    def __init__(self, port, record, headers=""):
        self.port, self.record, self.headers, self.idle, self.bytes = port, record, headers, [], 0

    async def ask(self, path, body=None):
        began = time.perf_counter()
        head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: class.test\r\nAccept-Encoding: gzip\r\n"
        if body:
            head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        try:
            link = self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
            reader, writer = link
            writer.writelines([f"{head}{self.headers}\r\n".encode(), body or b""])
            answer = await reader.readuntil(b"\r\n\r\n")
            unread = int((re.search(rb"content-length: (\d+)", answer) or (0, 0))[1])
            self.bytes += len(answer) + unread
            while unread:
                unread -= len(await reader.readexactly(min(unread, 2**16)))
            self.idle.append(link)
            status = int(answer[9:12])
        except (OSError, EOFError):
            status = "broken"
        self.record.append((status, time.perf_counter() - began))
        return self.record[-1][1]

    def close(self):
        for _, writer in self.idle:
            writer.close()


async def keep_dragging(port, record, drags, seconds, headers=""):
    """A finger that never rests, and spends an equal part of the time on each of the drags."""
    in_flight, round_trip, rest_until = set(), 0.06, 0

    async def send(drag):
        nonlocal round_trip, rest_until
        took = await browser.ask(drag.path, drag.body(random.random()))
        round_trip += (min(took, SLOW + MAX_PAUSE) - round_trip) / 4
        if round_trip > SLOW and rest_until < time.perf_counter():
            rest_until = time.perf_counter() + round_trip - SLOW

    began = time.perf_counter()
    await asyncio.sleep(random.random() / 4)
    with closing(Browser(port, record, headers)) as browser:
        while (now := time.perf_counter()) < began + seconds:
            in_flight = {task for task in in_flight if not task.done()}
            spare = SLOW - round_trip
            room = min(PACE["MAX_IN_FLIGHT"], max(2, round(spare / SPARE))) if spare > 0 else 1
            if now < rest_until:
                await asyncio.sleep(rest_until - now)
            elif len(in_flight) >= room:
                await asyncio.wait(in_flight, return_when=asyncio.FIRST_COMPLETED)
            else:
                in_flight.add(asyncio.create_task(send(drags[int((now - began) / seconds * len(drags))])))
                await asyncio.sleep(FRAME)
        await asyncio.gather(*in_flight)
