"""The real application with a few endpoints added that misbehave on request."""

import os
import signal
import time
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel

from whysquared.errors import InputError
from whysquared.scene.size import Size
from whysquared.web.app import create_app
from whysquared.web.computing.routes import computed

router = APIRouter()


class Task(BaseModel):
    numbers: int = 0
    note: Path | None = None  # This file gains a line when the work starts.
    until: Path | None = None  # The work goes on until this file exists.
    spin: float = 0
    ending: str = "well"
    padding: str = ""

    def size(self):
        return Size(self.numbers)


@computed(router, "/api/work", Task.size)
def work(ask: Task):
    if ask.note:
        with ask.note.open("a") as file:
            print("started", file=file)
    while ask.until and not ask.until.exists():
        time.sleep(0.01)
    began = time.thread_time()
    while time.thread_time() - began < ask.spin:
        pass
    match ask.ending:
        case "refusal":
            raise InputError("x", "All x are equal.")
        case "fault":
            raise KeyError(ask.padding)
        case "crash":
            os._exit(1)
        case "killed once" if ask.note.read_text().count("started") == 1:
            os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        case "greed":
            bytes(3 * 2**30)
    return {"padding": ask.padding, "began": time.time()}


@router.post("/api/v1/rooms-work")
async def room_work(request: Request):
    return len(await request.body())


@router.get("/broken")
async def broken():
    raise KeyError("private")


def create_toy_app():
    app = create_app()
    app.include_router(router)
    return app
