"""Takes requests for pictures straight to their handler. FastAPI's routing would slow every frame."""

from collections.abc import Awaitable, Callable, Iterable

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from whysquared.web.errors import reply_to_any


class Shortcut:
    def __init__(
        self, app: ASGIApp, respond: Callable[[Request], Awaitable[Response]], views: Iterable[str]
    ) -> None:
        self.app, self._respond = app, respond
        self._names = {f"/api/v1/views/{name}": name for name in views}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] not in self._names:
            return await self.app(scope, receive, send)
        request = Request({**scope, "path_params": {"name": self._names[scope["path"]]}}, receive)
        try:
            reply = await self._respond(request)
        except Exception as error:
            reply = await reply_to_any(request, error)
        return await reply(scope, receive, send)
