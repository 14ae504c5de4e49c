"""Routes that compute. FastAPI only documents them, since it would read any body on the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from whysquared.scene.size import Size
from whysquared.web import limits, validation
from whysquared.web.computing.pools import Pools
from whysquared.web.replies import json_reply, to_json

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])


@dataclass(frozen=True)
class Computation:
    """A function of a route's path parameters and then of its body. `size` takes the same arguments."""

    endpoint: Callable[..., object]
    model: type[BaseModel]
    size: Callable[..., Size]

    def start(self, pools: Pools, body: bytes, *path: str) -> bytes | Coroutine[Any, Any, bytes]:
        """The answer as JSON if the work is small, and otherwise the wait for a pool to find it."""
        if len(body) > limits.SMALL_BODY_BYTES:
            return pools.for_body(body).run(self.answer, body, *path)
        ask = validation.parse(self.model, body)
        pool = pools.for_size(self.size(*path, ask))
        return pool.run(self.answer, body, *path) if pool else to_json(self.endpoint(*path, ask))

    def answer(self, body: bytes, *path: str) -> bytes:
        ask = validation.parse(self.model, body)
        self.size(*path, ask)  # This refuses work that is past an endpoint's limit.
        return to_json(self.endpoint(*path, ask))


async def while_wanted(request: Request, work: Coroutine[Any, Any, bytes]) -> Response:
    """Cancels the work if whoever asked for it hangs up."""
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

        async def handle(request: Request) -> Response:
            validation.require_json(request.headers.get("content-type", ""))
            answer = computation.start(
                request.app.state.pools, await request.body(), *request.path_params.values()
            )
            return json_reply(answer) if isinstance(answer, bytes) else await while_wanted(request, answer)

        class Route(APIRoute):
            def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
                return handle

        router.add_api_route(path, endpoint, methods=["POST"], route_class_override=Route, **options)
        return endpoint

    return add
