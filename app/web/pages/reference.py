"""The API reference: the OpenAPI document, and Swagger UI served from this host."""

from typing import Any

from fastapi import APIRouter, Request, Response

from whysquared.web import limits
from whysquared.web.pages.rendering import render
from whysquared.web.refusals import Refusal
from whysquared.web.replies import json_reply, to_json

router = APIRouter(include_in_schema=False)

DESCRIPTION = f"""Open an endpoint and press **Execute**: each comes with a working example.

A refusal is a 4xx status whose `detail` names the field and the cause, and whose `code` names its kind.
A request may carry
{limits.BODY_BYTES // limits.MB} MB and compute for {limits.JOB_SECONDS} seconds."""


REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Refusal, "description": "Too much data, or too much work"},
    422: {"model": Refusal, "description": "The request has no answer"},
    503: {"model": Refusal, "description": "Unavailable: try again after `Retry-After` seconds"},
}


@router.get("/docs")
async def page(request: Request) -> Response:
    return await render(request, "reference.html")


@router.get("/openapi.json")
def document(request: Request) -> Response:
    """Not `async`: building it for the first time would hold up the event loop."""
    return json_reply(to_json(request.app.openapi()))
