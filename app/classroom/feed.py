"""What a whole class fetches at the same moment. Each reply is built once in a worker."""

import asyncio
import hashlib
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

import orjson
from fastapi import FastAPI
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from whysquared.classroom import questions
from whysquared.classroom.questions import figures, lines, showing
from whysquared.classroom.rooms import EYE_FIT, PAUSED, Room, Rooms
from whysquared.errors import InputError
from whysquared.lessons import by_eye
from whysquared.scene import Scene
from whysquared.web.api.scenes import PICTURES
from whysquared.web.computing.pools import Pools
from whysquared.web.replies import to_json
from whysquared.web.serving.logs import log

if TYPE_CHECKING:
    from whysquared.classroom.rooms.storage.store import Store

MAX_CACHED = 64


class Feed:
    def __init__(self, app: FastAPI) -> None:
        self._pools: Pools = app.state.pools
        self.rooms = Rooms(app.state.settings.database)
        self._cache: OrderedDict[tuple[str, str], tuple[Hashable, asyncio.Task[bytes]]] = OrderedDict()

    async def news(self, room: Room) -> bytes:
        build = partial(self.rooms.read, lambda store: to_json(_news(store, room)))
        return await self._cached(room, "news", room.revision, build)

    async def scene(self, room: Room) -> bytes:
        build = partial(self.rooms.read, lambda store: (_scene(store, room.code)[2] or "null").encode())
        return await self._cached(room, "scene", room.scene_revision, build)

    async def picture(self, room: Room) -> bytes:
        return await self._cached(room, "picture", room.scene_revision, partial(self._draw, room))

    async def figure(self, room: Room) -> bytes:
        return await self._cached(room, "figure", room.question, partial(self._draw_figure, room))

    def forget(self, code: str) -> None:
        for key in [key for key in self._cache if key[0] == code]:
            del self._cache[key]

    async def _cached(
        self, room: Room, kind: str, revision: Hashable, build: Callable[[], Coroutine[Any, Any, bytes]]
    ) -> bytes:
        key, version = (room.code, kind), (room.expires, revision)
        cached_version, task = self._cache.get(key, (None, None))
        has_failed = task and task.done() and (task.cancelled() or task.exception())
        if task is None or cached_version != version or has_failed:
            task = asyncio.create_task(build())
            self._cache[key] = version, task
        self._cache.move_to_end(key)
        if len(self._cache) > MAX_CACHED:
            self._cache.popitem(last=False)
        # The task is shared, so it must not be cancelled when one client disconnects.
        return task.result() if task.done() else await asyncio.shield(task)

    async def _draw(self, room: Room) -> bytes:
        revision, _, scene = await self.rooms.read(lambda store: _scene(store, room.code))
        drawn = None if scene is None or scene == PAUSED else await _picture(self._pools, scene)
        return to_json({"revision": revision, "picture": drawn and orjson.Fragment(drawn)})

    async def _draw_figure(self, room: Room) -> bytes:
        name, scene = await self.rooms.read(lambda store: figure_source(store, room.code, room.question))
        if name == EYE_FIT:
            return to_json({"name": room.question, "picture": lines.points_alone(by_eye.OPENING)})
        if name in questions.VOTES:
            scene = figures.lesson_scene(name).model_dump_json()
        scene = scene and _checked(scene)
        drawn = None if scene is None or scene == PAUSED else await _picture(self._pools, scene)
        picture = await asyncio.to_thread(figures.still, orjson.loads(drawn)) if drawn else None
        return to_json({"name": room.question, "picture": picture})


def figure_source(store: "Store", code: str, name: str) -> tuple[str, str | None]:
    """The question that first had this question's figure, and its scene if the teacher wrote it."""
    scene, figure_of = store.figure(code, name)
    return (figure_of, store.figure(code, figure_of)[0]) if figure_of else (name, scene)


def _checked(scene: str) -> str:
    """With a damaged scene, students wait for the teacher's next one and the rest of the class goes on."""
    try:
        return Scene.model_validate_json(scene).model_dump_json()
    except ValidationError:
        log.error("The database of classes holds a damaged scene")
        return PAUSED


def _scene(store: "Store", code: str) -> tuple[int, str, str | None]:
    revision, tab, scene = store.scene(code)
    return revision, tab, scene if scene is None or scene == PAUSED else _checked(scene)


async def _picture(pools: Pools, scene: str) -> bytes | None:
    """Gives None if the scene cannot be drawn. Each page then posts it for itself, and gets the error."""
    body, page = to_json({"scene": orjson.Fragment(scene)}), orjson.loads(scene)["page"]
    try:
        answer = PICTURES.start(pools, body, page)
        return answer if isinstance(answer, bytes) else await answer
    except InputError:
        return None
    except HTTPException as error:
        if error.status_code == 503:  # The server is only busy, so this outcome must not be cached.
            raise
        return None


def _news(store: "Store", room: Room) -> dict[str, object]:
    numbers = range(max(1, room.round - 1), room.round + 1) if room.state == "revealed" else ()
    answers = store.answers(room.code, room.question, numbers) if numbers else []
    rounds = [[answer.value for answer in answers if answer.round == number] for number in numbers]
    if len(rounds) == 2 and not rounds[0]:  # The answers of the round before have been removed.
        del rounds[0]
    is_own = questions.is_own(room.question)
    stored = store.own_questions(room.code, room.question) if is_own else {}
    has_figure = store.has_figure(room.code, room.question) if is_own else room.question in questions.VOTES
    revision, tab, scene = _scene(store, room.code)
    return {
        "revision": room.revision,
        "expires": room.expires,
        "question": showing.shown(room, questions.named(room.question, stored), rounds)
        | {"has_figure": has_figure},
        "answered_questions": store.answered_questions(room.code),
        "follow_me": scene is not None,
        "leading_tab": tab,
        "lead": None if scene is None or scene == PAUSED else _lead(revision, orjson.loads(scene)),
    }


def _lead(revision: int, scene: dict[str, Any]) -> dict[str, object]:
    """Only a table's hash is sent, so that phones download it once instead of at every step."""
    table = scene.pop("data") if scene["data"]["source"] == "table" else None
    digest = table and hashlib.sha256(to_json(table)).hexdigest()[:16]
    return {"revision": revision, "scene": scene, "table": digest}
