"""The page that sets each loss beside its name in other libraries."""

import re
from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from whysquared.libraries.examples import EXAMPLES
from whysquared.libraries.sections import LIBRARIES, read, sections
from whysquared.stats import FAMILIES
from whysquared.web.pages.rendering import render

router = APIRouter(include_in_schema=False)


def _with_comments_marked(code: str) -> Markup:
    return Markup(re.sub(r"(?m)(?<![^ \n])# .*", r"<i>\g<0></i>", str(escape(code.rstrip()))))


@cache
def _content() -> dict[str, Any]:
    covered = {example.model.noise.family for example in EXAMPLES.values()}
    return {
        "sections": sections(),
        "libraries": LIBRARIES,
        "network": read("network")["code"],
        "uncovered": [noise.label for family, noise in FAMILIES.items() if family not in covered],
        "marked": _with_comments_marked,
    }


@router.get("/libraries")
async def libraries_page(request: Request) -> HTMLResponse:
    return await render(request, "libraries/page.html", _content)
