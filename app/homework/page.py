"""The page for teachers."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared.homework.problems import homework
from whysquared.lessons import LESSONS, NUMBERS
from whysquared.web.pages.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/teach")
async def teachers_page(request: Request) -> HTMLResponse:
    course = {"lessons": LESSONS, "numbers": NUMBERS}
    return await render(request, "homework/page.html", lambda: {"homework": homework(), **course})
