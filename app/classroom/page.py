"""The page where a class is started, joined and shown."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared.classroom.questions import lines
from whysquared.classroom.rooms import limits
from whysquared.lessons import by_eye
from whysquared.lessons.by_eye.figure import EyeKnobs
from whysquared.scene import Scene
from whysquared.web.pages.rendering import render

router = APIRouter(include_in_schema=False)


@cache
def _content() -> dict[str, Any]:
    knobs = EyeKnobs()
    return {
        "attempt": {
            "scene": Scene(knobs=knobs.model_dump()),
            "picture": lines.attempt(by_eye.OPENING, knobs),
        },
        "example": lines.example(),
        "days": limits.LIFETIME_DAYS,
    }


@router.get("/class")
async def class_page(request: Request) -> HTMLResponse:
    return await render(request, "classroom/templates/page.html", _content)
