"""Lets the site live at a sub-path, whether the proxy in front strips that prefix or keeps it.

Routes never see the prefix. Redirects are relative, like every link, so they need no knowledge of the proxy.
"""

from urllib.parse import quote

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Prefix:
    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self.app = app
        self.prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if self.prefix and scope["path"] == self.prefix:
            return await _redirect(scope, f"./{_last_step(self.prefix)}/")(scope, receive, send)
        if self.prefix and scope["path"].startswith(f"{self.prefix}/"):
            raw_path = scope["raw_path"].removeprefix(self.prefix.encode())
            scope = {**scope, "path": scope["path"].removeprefix(self.prefix), "raw_path": raw_path}
        if scope["path"].endswith("/") and scope["path"] != "/":
            return await _redirect(scope, f"../{_last_step(scope['path'][:-1])}")(scope, receive, send)
        return await self.app(scope, receive, send)


def _last_step(path: str) -> str:
    return quote(path.rpartition("/")[2])


def _redirect(scope: Scope, target: str) -> RedirectResponse:
    query = scope["query_string"].decode("latin-1")
    return RedirectResponse(f"{target}?{query}" if query else target)
