"""The API reference: the OpenAPI document, and Swagger UI served from this host."""

from typing import Any

from fastapi import APIRouter, Request, Response

from whysquared.web import limits
from whysquared.web.pages.rendering import render
from whysquared.web.refusals import Refusal
from whysquared.web.replies import json_reply, to_json

router = APIRouter(include_in_schema=False)

DESCRIPTION = f"""Every endpoint has a working example. Open one and press **Execute** to try it.

If the server refuses a request, it answers with a 4xx status. In that reply, `detail` says which field is
wrong and why, and `code` gives the kind of refusal. A request can be up to
{limits.BODY_BYTES // limits.MB} MB in size, and can take up to {limits.JOB_SECONDS} seconds to compute."""


REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Refusal, "description": "The request is too large, or needs too much computing"},
    422: {"model": Refusal, "description": "A field is invalid, or no result exists for these data"},
    503: {"model": Refusal, "description": "The server is unavailable. Try again in `Retry-After` seconds"},
}


@router.get("/docs")
async def page(request: Request) -> Response:
    return await render(request, "reference.html")


@router.get("/openapi.json")
def document(request: Request) -> Response:
    """Not `async`: building it for the first time would hold up the event loop."""
    return json_reply(to_json(request.app.openapi()))
