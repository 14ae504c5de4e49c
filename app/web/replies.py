"""JSON replies that carry numpy arrays without a detour through Python lists."""

import orjson
from fastapi import Response
from numpy import generic, ndarray
from pydantic import BaseModel


def _plain(value: object) -> object:
    """orjson reads contiguous arrays itself and hands over the rest."""
    if isinstance(value, ndarray | generic):
        return value.tolist()
    if isinstance(value, BaseModel):
        return orjson.Fragment(value.model_dump_json())
    raise TypeError(f"{type(value).__name__} has no JSON form")


def to_json(content: object) -> bytes:
    """Dataclasses become objects; NaN and infinity become null."""
    return orjson.dumps(content, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def json_reply(content: bytes) -> Response:
    return Response(content, media_type="application/json")
