"""A refusal has a sentence for a person and a code for a program."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from whysquared.web.validation import Problem

Code = Literal[
    "invalid", "bad_request", "not_found", "wrong_method", "too_slow", "too_large", "busy", "fault",
    "no_token", "not_allowed", "no_room", "not_now", "too_fast", "no_storage",
]  # fmt: skip

_USUAL_CODES: dict[int, Code] = {
    401: "no_token",
    404: "not_found",
    405: "wrong_method",
    408: "too_slow",
    413: "too_large",
    422: "invalid",
    500: "fault",
    503: "busy",
}


class Refusal(BaseModel):
    detail: str | list[Problem] = Field(
        description="What is wrong, as a sentence. With status 422, a list of one problem for each field."
    )
    code: Code = Field(description="The kind of refusal. Unlike the wording, it will not change.")
    cause: str = Field(
        description="A sentence for a person: `detail`, or its first problem without the name of the field."
    )


class CodedError(HTTPException):
    """For a refusal whose status alone would not tell its code."""

    def __init__(self, status: int, code: Code, detail: str, headers: Mapping[str, str] | None) -> None:
        super().__init__(status, detail, headers)
        self.code = code


def code_of(error: HTTPException) -> Code:
    return error.code if isinstance(error, CodedError) else _USUAL_CODES.get(error.status_code, "bad_request")


def busy() -> HTTPException:
    return HTTPException(503, "The server is busy. Try again in a moment.", {"Retry-After": "2"})


def too_much() -> HTTPException:
    advice = "Try fewer rows or a simpler model."
    return HTTPException(
        413, f"This needs more time or memory than the server allows for one request. {advice}"
    )


def fault() -> HTTPException:
    return HTTPException(500, "Something went wrong on the server.")
