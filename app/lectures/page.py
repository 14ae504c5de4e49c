"""The pages for teachers and their lectures. A lecture is kept in the browser, so a script fills its page."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared.lectures import lecture
from whysquared.lectures.fifty_minutes import FIFTY_MINUTES
from whysquared.web.pages.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/teach")
async def teach_page(request: Request) -> HTMLResponse:
    return await render(request, "lectures/templates/teach.html", lambda: {"ready_made": FIFTY_MINUTES})


@router.get("/teach/lectures/{name}")
async def lecture_page(request: Request) -> HTMLResponse:
    return await render(request, "lectures/templates/lecture.html", lambda: {"limits": lecture})


@router.get("/teach/end")
async def end_page(request: Request) -> HTMLResponse:
    return await render(request, "lectures/templates/end.html")
