"""The real application with a few endpoints added that misbehave on request."""

import os
import time
from pathlib import Path

from pydantic import BaseModel

from whysquared.errors import InputError
from whysquared.web import lane
from whysquared.web.app import create_core, guarded


class Task(BaseModel):
    estimate: float = 0
    note: Path | None = None  # gains a line with this process's id when the work starts
    until: Path | None = None  # the work goes on until this file exists
    spin: float = 0
    ending: str = "well"
    padding: str = ""


def create_toy_app():
    return guarded(create_toy_core(), f"{__name__}:create_toy_core")


def create_toy_core():
    app = create_core()

    @app.post("/api/work")
    @app.post("/api/v1/rooms-work")
    async def work(task: Task, echo: str = ""):
        lane.expect(task.estimate)
        if task.note:
            with task.note.open("a") as file:
                print(os.getpid(), file=file)
        while task.until and not task.until.exists():
            time.sleep(0.01)
        began = time.thread_time()
        while time.thread_time() - began < task.spin:
            pass
        match task.ending:
            case "refusal":
                raise InputError("x", "All x are equal.")
            case "fault":
                raise KeyError(task.padding)
            case "crash":
                os._exit(1)
            case "greed":
                bytes(3 * 2**30)
            case "glance":
                return {"stdin_is_null": os.path.samestat(os.fstat(0), Path(os.devnull).stat())}
            case "chatter":
                print("chatter", flush=True)
        return {"pid": os.getpid(), "echo": echo, "padding": task.padding, "began": time.time()}

    @app.get("/broken")
    async def broken():
        raise KeyError("private")

    return app
