"""The teacher's page for question banks, and the student's page for practice. Neither holds a question."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from whysquared.homework.formats import FORMATS
from whysquared.homework.routes import MAX_VARIANTS, SEED_PATTERN, SITE_PATTERN, USUAL_VARIANTS
from whysquared.homework.tasks import TASKS
from whysquared.lessons import NUMBERS
from whysquared.web.pages.rendering import render

router = APIRouter(include_in_schema=False)

_COURSE = {"tasks": TASKS.values(), "numbers": NUMBERS}
_FORM = {"formats": FORMATS, "usual": USUAL_VARIANTS, "most": MAX_VARIANTS}
_PATTERNS = {"seed_pattern": SEED_PATTERN, "site_pattern": SITE_PATTERN}


@router.get("/teach/homework")
async def homework_page(request: Request) -> HTMLResponse:
    return await render(request, "homework/templates/homework.html", lambda: _COURSE | _FORM | _PATTERNS)


@router.get("/practice")
async def practice_page(request: Request) -> HTMLResponse:
    return await render(request, "homework/templates/practice.html", lambda: _COURSE)
