"""How refusals and faults are answered."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from whysquared.errors import InputError
from whysquared.web import validation


def refusal(status: int, detail: object, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def impossible(_: Request, error: InputError) -> Response:
        return refusal(422, [validation.from_input_error(error)])

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return refusal(422, validation.from_pydantic(error.errors(), error.body))
