"""The course's pages. Each is the same for every visitor, so what it shows is computed once."""

from functools import cache
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from whysquared.charts import Chart
from whysquared.lessons import LESSONS
from whysquared.lessons.lesson import Lesson
from whysquared.web.pages.rendering import render, staged

router = APIRouter(include_in_schema=False)


@cache
def _lesson(slug: str) -> dict[str, Any]:
    lesson, course = LESSONS[slug], list(LESSONS.values())
    number = course.index(lesson) + 1
    return staged(lesson.view, lesson.opening) | {
        "lesson": lesson,
        "facts": lesson.facts,
        "number": number,
        "following": course[number] if number < len(course) else None,
        "onward": lesson.onward(lesson.opening).page,
    }


def _cover(lesson: Lesson) -> Chart:
    step, name = lesson.cover
    picture = lesson.view.picture(lesson.opening.model_copy(update={"step": step}))
    return next(chart for chart in picture.charts if chart.name == name)


@cache
def _covers() -> dict[str, Chart]:
    return {slug: _cover(lesson) for slug, lesson in LESSONS.items()}


@router.get("/lessons")
async def course_page(request: Request) -> HTMLResponse:
    return await render(request, "course.html", lambda: {"lessons": LESSONS, "covers": _covers()})


@router.get("/derivation")
async def derivation_page(request: Request) -> HTMLResponse:
    return await render(request, "derivation.html", lambda: {"slugs": list(LESSONS)})


@router.get("/lessons/{slug}")
async def lesson_page(request: Request, slug: str) -> HTMLResponse:
    if slug not in LESSONS:
        raise HTTPException(404)
    request.app.state.pools.medium.warm()
    return await render(request, LESSONS[slug].template, lambda: _lesson(slug))
