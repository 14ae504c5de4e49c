"""What a whole class fetches at the same moment. Each reply is built and compressed once in a worker."""

import asyncio
import gzip
import hashlib
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import orjson
from fastapi import FastAPI, Request, Response
from pydantic import ValidationError
from starlette.types import Message

from whysquared.classroom import questions
from whysquared.classroom.rooms import PAUSED, Room, Rooms
from whysquared.scene import Scene
from whysquared.web.replies import to_json
from whysquared.web.serving.logs import log

if TYPE_CHECKING:
    from whysquared.classroom.rooms.storage.store import Store

KEPT = 64


@dataclass(frozen=True)
class Packed:
    plain: bytes
    compressed: bytes

    @classmethod
    def of(cls, content: bytes) -> "Packed":
        return cls(content, gzip.compress(content, 5))

    def reply(self, request: Request) -> Response:
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(self.plain, media_type="application/json")
        return Response(self.compressed, media_type="application/json", headers={"Content-Encoding": "gzip"})


class Feed:
    def __init__(self, app: FastAPI) -> None:
        self.app = app
        self.rooms = Rooms(app.state.settings.database)
        self._kept: OrderedDict[tuple[str, str], tuple[Hashable, asyncio.Task[Packed]]] = OrderedDict()

    async def news(self, room: Room) -> Packed:
        def build(store: "Store") -> Packed:
            return Packed.of(to_json(_news(store, room)))

        return await self._once(room, "news", room.revision, lambda: self.rooms.read(build))

    async def scene(self, room: Room) -> Packed:
        def build(store: "Store") -> Packed:
            return Packed.of((_scene(store, room.code)[1] or "null").encode())

        return await self._once(room, "scene", room.scene_revision, lambda: self.rooms.read(build))

    async def picture(self, room: Room) -> Packed:
        return await self._once(room, "picture", room.scene_revision, lambda: self._draw(room))

    def forget(self, code: str) -> None:
        for key in [key for key in self._kept if key[0] == code]:
            del self._kept[key]

    async def _once(
        self, room: Room, kind: str, revision: int, build: Callable[[], Coroutine[Any, Any, Packed]]
    ) -> Packed:
        key, version = (room.code, kind), (room.expires, revision)
        kept, task = self._kept.get(key, (None, None))
        if task is None or kept != version or (task.done() and (task.cancelled() or task.exception())):
            task = asyncio.create_task(build())
            self._kept[key] = version, task
        self._kept.move_to_end(key)
        if len(self._kept) > KEPT:
            self._kept.popitem(last=False)
        return task.result() if task.done() else await asyncio.shield(task)

    async def _draw(self, room: Room) -> Packed:
        revision, scene = await self.rooms.read(lambda store: _scene(store, room.code))
        picture = None if scene is None or scene == PAUSED else await _picture(self.app, scene)
        return await asyncio.to_thread(Packed.of, to_json({"revision": revision, "picture": picture}))


def _scene(store: "Store", code: str) -> tuple[int, str | None]:
    """With a damaged scene, students wait for the teacher's next one and the rest of the class goes on."""
    revision, scene = store.scene(code)
    if scene is None or scene == PAUSED:
        return revision, scene
    try:
        return revision, Scene.model_validate_json(scene).model_dump_json()
    except ValidationError:
        log.error("The database of classes holds a damaged scene")
        return revision, PAUSED


async def _picture(app: FastAPI, scene: str) -> orjson.Fragment | None:
    """Asked of the application as a page would ask, so that a slow picture goes to a side process."""
    path = f"/api/v1/views/{orjson.loads(scene)['page']}"
    scope = {
        "type": "http",
        "method": "POST",
        "path": path,
        "raw_path": path.encode(),
        "query_string": b"",
        "headers": [(b"content-type", b"application/json")],
    }
    asked, answered = asyncio.Queue[Message](), asyncio.Queue[Message]()
    asked.put_nowait({"type": "http.request", "body": to_json({"scene": orjson.Fragment(scene)})})
    await app(scope, asked.get, answered.put)
    start, *pieces = [answered.get_nowait() for _ in range(answered.qsize())]
    return orjson.Fragment(b"".join(piece["body"] for piece in pieces)) if start["status"] == 200 else None


def _news(store: "Store", room: Room) -> dict[str, object]:
    numbers = range(max(1, room.round - 1), room.round + 1) if room.state == "revealed" else ()
    answers = store.answers(room.code, room.question, numbers) if numbers else []
    rounds = [[answer.value for answer in answers if answer.round == number] for number in numbers]
    revision, scene = _scene(store, room.code)
    return {
        "revision": room.revision,
        "expires": room.expires,
        "question": questions.shown(room, rounds),
        "answered_questions": store.answered_questions(room.code),
        "follow_me": scene is not None,
        "lead": None if scene is None or scene == PAUSED else _lead(revision, orjson.loads(scene)),
    }


def _lead(revision: int, scene: dict[str, Any]) -> dict[str, object]:
    """A table is named and not sent, so that phones download it once instead of at every step."""
    table = scene.pop("data") if scene["data"]["source"] == "table" else None
    digest = table and hashlib.sha256(to_json(table)).hexdigest()[:16]
    return {"revision": revision, "scene": scene, "table": digest}
