"""Routes that compute. FastAPI only documents them, since it would read any body on the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from whysquared.scene.size import Size
from whysquared.web import validation
from whysquared.web.computing.kept_tables import KeptTable, MissingTableError
from whysquared.web.computing.pool import Pool
from whysquared.web.computing.pools import Pools
from whysquared.web.replies import json_reply, to_json
from whysquared.web.scene_request import SceneRequest

Answer = bytes | Coroutine[Any, Any, bytes]
Endpoint = TypeVar("Endpoint", bound=Callable[..., object])


@dataclass(frozen=True)
class Computation:
    """A function of a route's path parameters and then of its body. `size` takes the same arguments."""

    endpoint: Callable[..., object]
    model: type[BaseModel]
    size: Callable[..., Size]

    async def respond(self, request: Request) -> Response:
        headers, state = dict(request.scope["headers"]), request.app.state
        validation.require_json(headers.get(b"content-type", b"").decode("latin-1"))
        body, path = await request.body(), request.path_params.values()
        try:
            table = state.tables.for_request(headers, body)
        except MissingTableError:
            return Response(status_code=204)
        await state.pools.turns.wait()
        return await while_wanted(request, self.start(state.pools, body, *path, table=table))

    def start(self, pools: Pools, body: bytes, *path: str, table: KeptTable | None = None) -> Answer:
        """The answer as JSON if the work is small, and otherwise the wait for a pool to find it."""
        pool = pools.for_body(len(body) + len(table.body if table else b""))
        if not pool:
            ask = self._read(body, table)
            if not (pool := pools.for_size(self.size(*path, ask))):
                return to_json(self.endpoint(*path, ask))
        return self._in_pool(pool, body, table, *path)

    async def _in_pool(self, pool: Pool, body: bytes, table: KeptTable | None, *path: str) -> bytes:
        try:
            return await pool.run(self._answer, body, table and KeptTable(table.name), *path)
        except MissingTableError:
            return await pool.run(self._answer, body, table, *path)

    def _answer(self, body: bytes, table: KeptTable | None, *path: str) -> bytes:
        ask = self._read(body, table)
        self.size(*path, ask)  # This refuses work that is past an endpoint's limit.
        return to_json(self.endpoint(*path, ask))

    def _read(self, body: bytes, table: KeptTable | None) -> BaseModel:
        ask = validation.parse(self.model, body)
        if not table:
            return ask
        if not isinstance(ask, SceneRequest):
            raise HTTPException(400, "This call takes no scene, so it cannot take the header Use-Table.")
        return ask.model_copy(update={"scene": ask.scene.model_copy(update={"data": table.read()})})


async def while_wanted(request: Request, work: Answer) -> Response:
    """Cancels work that is under way if whoever asked for it hangs up."""
    if isinstance(work, bytes):
        return json_reply(work)
    answer, hung_up = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    either: list[asyncio.Future[Any]] = [answer, hung_up]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return json_reply(answer.result())
    finally:
        for task in either:
            task.cancel()


def computed(
    router: APIRouter, path: str, size: Callable[..., Size], **options: Any
) -> Callable[[Endpoint], Endpoint]:
    """Like `router.post`, for a plain function that runs wherever its size says. Its body is `ask`."""

    def add(endpoint: Endpoint) -> Endpoint:
        computation = Computation(endpoint, get_type_hints(endpoint)["ask"], size)

        class Route(APIRoute):
            def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
                return computation.respond

        router.add_api_route(path, endpoint, methods=["POST"], route_class_override=Route, **options)
        return endpoint

    return add
