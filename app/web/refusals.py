"""Refusals that have nothing to do with what a request says."""

from starlette.exceptions import HTTPException


def busy() -> HTTPException:
    return HTTPException(503, "The server is busy. Try again in a moment.", {"Retry-After": "2"})


def too_much() -> HTTPException:
    advice = "Try fewer rows or a simpler model."
    return HTTPException(413, f"This needs more time or memory than one request may have. {advice}")


def fault() -> HTTPException:
    return HTTPException(500, "Something went wrong on the server.")
