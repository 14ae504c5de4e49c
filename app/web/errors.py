"""How refusals and faults are answered: JSON under /api, a friendly page elsewhere."""

import json

import fastapi
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from whysquared.errors import InputError
from whysquared.web import validation
from whysquared.web.pages.rendering import render
from whysquared.web.refusals import code_of, fault
from whysquared.web.serving.logs import log

PAGES = {
    404: (
        "Page not found",
        "There is no page at this address. Check that it is complete and spelled correctly.",
    ),
    500: ("Something went wrong", "The server could not make this page. Try reloading it."),
}


def reply_to(error: HTTPException) -> Response:
    detail: str | list[validation.Problem] = error.detail
    cause = detail if isinstance(detail, str) else validation.cause_of(detail[0])
    # Not orjson, which refuses the broken surrogates that JSON can smuggle into a message.
    body = json.dumps({"detail": detail, "code": code_of(error), "cause": cause})
    return Response(body, error.status_code, error.headers, "application/json")


def _unanswerable(problems: list[validation.Problem]) -> Response:
    return reply_to(fastapi.HTTPException(422, problems))


async def _refused(request: Request, error: HTTPException) -> Response:
    if error.status_code == 400 and isinstance(error.__cause__, RecursionError | ValueError):
        return _unanswerable([validation.from_unreadable_json(error.__cause__)])
    if error.status_code in PAGES and not request.scope["path"].startswith("/api/"):
        heading, advice = PAGES[error.status_code]
        return await render(
            request, "error.html", lambda: {"heading": heading, "advice": advice}, error.status_code
        )
    return reply_to(error)


async def reply_to_any(request: Request, error: Exception) -> Response:
    match error:
        case InputError():
            return _unanswerable([validation.from_input_error(error)])
        case RequestValidationError():
            return _unanswerable(validation.from_pydantic(error.errors(), error.body))
        case HTTPException():
            return await _refused(request, error)
        case ClientDisconnect():
            # Nobody reads this reply. The status is the one that nginx logs for the same event.
            return Response(status_code=499)
    # The server logs a fault only after its reply has gone, which is too late for whoever looks at once.
    log.error("A request failed", exc_info=error)
    return await _refused(request, fault())


def handle_errors(app: FastAPI) -> None:
    for kind in (InputError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, reply_to_any)
