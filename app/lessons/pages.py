"""The course's pages. Each is the same for every visitor, so what it shows is computed once."""

from functools import cache
from statistics import fmean
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from whysquared.charts import Chart
from whysquared.lessons import LESSONS, NUMBERS, PARTS
from whysquared.lessons.lesson import Lesson
from whysquared.lessons.route import ROUTE, minutes
from whysquared.web.pages.rendering import render, staged, templates

router = APIRouter(include_in_schema=False)

COURSE = {"lessons": LESSONS, "numbers": NUMBERS, "route": ROUTE, "minutes": minutes}


@cache
def _lesson(slug: str) -> dict[str, Any]:
    lesson, later = LESSONS[slug], list(LESSONS.values())[NUMBERS[slug] :]
    lesson.check_prose(templates.get_template(lesson.template).blocks)
    return staged(lesson.view, lesson.opening) | {
        "lesson": lesson,
        "facts": lesson.facts,
        "number": NUMBERS[slug],
        "route": ROUTE,
        "following": later[0] if later else None,
        "onward": lesson.onward(lesson.opening, lesson.view.knobs_of(lesson.opening)).page,
    }


def _cover(lesson: Lesson) -> Chart:
    step, name = lesson.cover
    picture = lesson.view.picture(lesson.opening.model_copy(update={"step": step}))
    return next(chart for chart in picture.charts if chart.name == name)


@cache
def _course() -> dict[str, Any]:
    covers = {slug: _cover(lesson) for slug, lesson in LESSONS.items()}
    steps = fmean(len(lesson.steps) for lesson in LESSONS.values())
    return COURSE | {"parts": PARTS, "covers": covers, "steps_per_lesson": steps}


@router.get("/lessons")
async def course_page(request: Request) -> HTMLResponse:
    return await render(request, "course.html", _course)


@router.get("/derivation")
async def derivation_page(request: Request) -> HTMLResponse:
    return await render(request, "derivation.html", lambda: COURSE)


@router.get("/glossary")
async def glossary_page(request: Request) -> HTMLResponse:
    return await render(request, "glossary.html", lambda: COURSE)


@router.get("/summary")
async def summary_page(request: Request) -> HTMLResponse:
    return await render(request, "summary.html", lambda: COURSE)


@router.get("/lessons/{slug}")
async def lesson_page(request: Request, slug: str) -> HTMLResponse:
    if slug not in LESSONS:
        raise HTTPException(404)
    request.app.state.pools.medium.warm()
    return await render(request, LESSONS[slug].template, lambda: _lesson(slug))
