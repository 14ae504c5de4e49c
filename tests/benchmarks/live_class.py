"""A live class on loopback: python -m tests.benchmarks.live_class

The students share the machine with the server, so they speak bare HTTP to cost it little. Each keeps a long
poll open throughout, as a phone does. It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gzip
import json
import random
import re
import sys
import time
from contextlib import ExitStack

import psutil

from tests.benchmarks.drags import in_explorer
from tests.benchmarks.students import keep_dragging
from tests.classroom.databases import postgresql
from tests.servers import serve
from whysquared.lessons.by_eye import OPENING
from whysquared.web.serving.processes import allow_many_connections

ANSWER_SECONDS, SCREEN_SECONDS, FOLLOW_SECONDS, STOP_SECONDS = 5, 1, 1, 2
STEPS = ["try", "squares", "reveal", "vertical", "explain"]
IDLE_SECONDS, DRAG_SECONDS = 3, 7


class Browser:
    def __init__(self, port):
        self.port, self.idle, self.token = port, [], ""
        self.writers = set()  # Kept, so that a connection outlives a cancelled request.

    async def ask(self, method, path, body=None):
        """Returns a function that reads the reply: reading every picture costs more than serving it."""
        content = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{method} /api/v1{path} HTTP/1.1\r\nHost: class.test\r\nAccept-Encoding: gzip\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(content)}\r\n\r\n"
        )
        reader, writer = (
            self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        )
        self.writers.add(writer)
        writer.write(head.encode() + content)
        answer = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", answer)
        reply = await reader.readexactly(int(length[1]) if length else 0)
        self.idle.append((reader, writer))
        if answer[9:12] == b"503":  # Busy: a phone waits as it is told to, and asks again.
            await asyncio.sleep(int(re.search(rb"retry-after: (\d+)", answer)[1]))
            return await self.ask(method, path, body)
        assert answer[9:10] == b"2", answer
        return lambda: json.loads(gzip.decompress(reply) if b"encoding: gzip" in answer else reply)


class Student(Browser):
    followed = None

    async def join(self, room):
        self.room = room
        self.token = (await self.ask("POST", f"{room}/participants"))()["token"]

    async def listen(self):
        revision = 0
        while True:
            news = (await self.ask("GET", f"{self.room}?after={revision}"))()
            revision, lead = news["revision"], news["lead"]
            if lead and lead["scene"]["step"] != self.followed:
                await self.ask("GET", f"{self.room}/picture")
                self.followed = lead["scene"]["step"]

    async def answer(self):
        knobs = {"left": random.uniform(1, 4), "right": random.uniform(8, 11)}
        line = (await self.ask("POST", "/questions/eye-fit/attempt", knobs))()["charts"][0]["coefficients"]
        await self.ask("PUT", f"{self.room}/answers/eye-fit", {"value": line})


def processor_seconds(server):
    supervisor = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in [supervisor, *supervisor.children(recursive=True)])


async def measured(server, work):
    """Seconds on the clock, and seconds of the server's processor time."""
    spent, began = processor_seconds(server), time.perf_counter()
    await work
    return time.perf_counter() - began, processor_seconds(server) - spent


async def teacher_sees(teacher, room, count):
    progress = {"activity": 0, "answered": 0}
    while progress["answered"] < count:
        progress = (await teacher.ask("GET", f"{room}/progress?after={progress['activity']}"))()
    return time.perf_counter()


async def reveal(teacher, room, count):
    await teacher.ask("PUT", f"{room}/question", {"name": "eye-fit", "state": "revealed"})
    picture = (await teacher.ask("GET", f"{room}/progress"))()["news"]["question"]["picture"]
    assert len(picture["charts"][0]["marks"][0]["y"]) == count


async def lead(teacher, room, students, step):
    await teacher.ask("PUT", f"{room}/scene", {"scene": OPENING.model_dump(mode="json") | {"step": step}})
    while any(student.followed != step for student in students):
        await asyncio.sleep(0.01)


async def run(server, count):
    """Rows of what was measured, its seconds, the server's processor seconds and the target."""
    teacher, students = Browser(server.port), [Student(server.port) for _ in range(count)]
    opened = (await teacher.ask("POST", "/rooms"))()
    room, teacher.token = f"/rooms/{opened['code']}", opened["teacher_token"]
    rows = [
        ("All join at once", *await measured(server, asyncio.gather(*[s.join(room) for s in students])), None)
    ]
    async with asyncio.TaskGroup() as group, asyncio.timeout(120):
        listening = [group.create_task(student.listen()) for student in students]
        await asyncio.sleep(1)
        rows.append(("All wait", *await measured(server, asyncio.sleep(IDLE_SECONDS)), None))

        seeing = group.create_task(teacher_sees(teacher, room, count))
        answering = await measured(server, asyncio.gather(*[student.answer() for student in students]))
        last = time.perf_counter()
        rows.append(("All answer at once", *answering, ANSWER_SECONDS))
        rows.append(("Then all are counted on screen", max(0, await seeing - last), None, SCREEN_SECONDS))
        rows.append(
            (
                "Reveal brings every line",
                *await measured(server, reveal(teacher, room, count)),
                SCREEN_SECONDS,
            )
        )

        # The worst case: nobody lets go of a handle, so the server is as busy as a class can make it.
        await teacher.ask("PUT", f"{room}/question", {"name": "eye-fit", "again": True})
        drags = in_explorer()[:1]
        fingers = [group.create_task(keep_dragging(server.port, [], drags, DRAG_SECONDS)) for _ in students]
        await asyncio.sleep(1)
        answering = await measured(server, asyncio.gather(*[student.answer() for student in students]))
        rows.append(("All answer while all drag", *answering, ANSWER_SECONDS))
        await asyncio.wait(fingers)

        steps = []
        for step in STEPS:
            await asyncio.sleep(0.5)
            steps.append(await measured(server, lead(teacher, room, students, step)))
        rows.append((f"All follow a step (worst of {len(STEPS)})", *max(steps), FOLLOW_SECONDS))

        await asyncio.sleep(0.5)
        began = time.perf_counter()
        server.process.terminate()
        # The polls stay open on the server: only the listening to them ends.
        for task in listening:
            task.cancel()
    await asyncio.to_thread(server.process.wait)
    return [*rows, ("Stopping, with every poll open", time.perf_counter() - began, None, STOP_SECONDS)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--workers", default="2")
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway cluster, not on SQLite")
    options = parser.parse_args()
    allow_many_connections()
    with ExitStack() as stack:
        database = ["--database", stack.enter_context(postgresql())()] if options.postgresql else []
        server = stack.enter_context(serve("--workers", options.workers, *database))
        rows = asyncio.run(run(server, options.students))
    print(f"{options.students} students, {options.workers} workers, {'PostgreSQL' if database else 'SQLite'}")
    print(f"{'':36}{'seconds':>8}{'processor':>11}  target")
    for name, seconds, spent, target in rows:
        verdict = f"{target} s: {'met' if seconds <= target else 'MISSED'}" if target else ""
        print(f"{name:36}{seconds:8.2f}{'' if spent is None else f'{spent:.2f}':>11}  {verdict}")
    sys.exit(any(target and seconds > target for _, seconds, _, target in rows))


if __name__ == "__main__":
    main()
