"""The explorer's page."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared.explorer.figure import MAX_POINTS, OPENING, VIEW
from whysquared.web.pages.rendering import render, staged

router = APIRouter(include_in_schema=False)


@cache
def _explorer() -> dict[str, Any]:
    return staged(VIEW, OPENING) | {"max_points": MAX_POINTS}


@router.get("/")
async def explorer_page(request: Request) -> HTMLResponse:
    return await render(request, "explorer/page.html", _explorer)
