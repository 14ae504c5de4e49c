"""The pages. Each is the same for every visitor, so what it shows is computed once."""

from functools import cache
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from whysquared.charts import Chart
from whysquared.explorer import figure as explorer
from whysquared.homework.problems import homework
from whysquared.lessons import LESSONS, NUMBERS, PARTS
from whysquared.lessons.lesson import Lesson
from whysquared.web.rendering import render, staged, templates

router = APIRouter(include_in_schema=False)


@cache
def _explorer() -> dict[str, Any]:
    return staged(explorer.OPENING) | {"max_points": explorer.MAX_POINTS}


@cache
def _lesson(slug: str) -> dict[str, Any]:
    lesson, later = LESSONS[slug], list(LESSONS.values())[NUMBERS[slug] :]
    lesson.check_prose(templates.get_template(lesson.template).blocks)
    return staged(lesson.opening) | {
        "lesson": lesson,
        "facts": lesson.facts,
        "following": later[0] if later else None,
        "onward": lesson.onward(lesson.opening, lesson.view.knobs_of(lesson.opening)).page,
    }


def _cover(lesson: Lesson) -> Chart:
    step, name = lesson.cover
    picture = lesson.view.picture(lesson.opening.model_copy(update={"step": step}))
    return next(chart for chart in picture.charts if chart.name == name)


@cache
def _covers() -> dict[str, Chart]:
    return {slug: _cover(lesson) for slug, lesson in LESSONS.items()}


@router.get("/")
async def explorer_page(request: Request) -> HTMLResponse:
    return render(request, "explorer/page.html", **_explorer())


@router.get("/lessons")
async def course_page(request: Request) -> HTMLResponse:
    return render(request, "course.html", parts=PARTS, covers=_covers())


@router.get("/derivation")
async def derivation_page(request: Request) -> HTMLResponse:
    return render(request, "derivation.html")


@router.get("/teach")
async def teachers_page(request: Request) -> HTMLResponse:
    return render(request, "homework/page.html", homework=homework())


@router.get("/lessons/{slug}")
async def lesson_page(request: Request, slug: str) -> HTMLResponse:
    if slug not in LESSONS:
        raise HTTPException(404)
    return render(request, LESSONS[slug].template, **_lesson(slug))
