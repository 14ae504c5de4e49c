"""What the lab hands out: its rows, and code that finds its numbers again."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from whysquared.errors import InputError
from whysquared.lab import VIEW
from whysquared.lab.exports.call import REQUEST_NAME, curl_call, request_body
from whysquared.lab.exports.rows import CSV_NAME, as_csv, as_table
from whysquared.lab.exports.script import is_inline, python_script
from whysquared.lab.study import Study, affords_held_out
from whysquared.scene import Scene, Table
from whysquared.scene.data import Part
from whysquared.scene.size import Size
from whysquared.web.computing.routes import computed

router = APIRouter(prefix="/lab", tags=["Lab"])

_SCENE: dict[str, Any] = {
    "page": "lab",
    "data": {"source": "built_in", "name": "anscombe-3"},
    "model": {"noise": {"family": "huber"}},
    "rivals": [{"model": {"noise": {"family": "gaussian"}}}],
}


class LabRequest(Part):
    model_config = ConfigDict(json_schema_extra={"examples": [{"scene": _SCENE}]})
    scene: Scene


class CodeRequest(LabRequest):
    site: str = Field(
        "http://127.0.0.1:8000/",
        max_length=500,
        pattern=r"^https?://[!-~]+$",
        description="Where curl calls.",
    )


class File(BaseModel):
    name: str
    text: str


class Code(BaseModel):
    python: str
    curl: str
    request: File | None = Field(
        description="For a large table, the file that `curl` sends; `python` then reads `/lab/rows`."
    )


def _size(ask: LabRequest) -> Size:
    return VIEW.size(ask.scene)


def _study(scene: Scene) -> Study:
    return Study(scene, VIEW.knobs_of(scene))


@computed(router, "/rows", _size, summary="Rows with fitted values")
def rows(ask: LabRequest) -> File:
    """A CSV file of every complete row, with each model's fitted value and residual."""
    return File(name=CSV_NAME, text=as_csv(_study(ask.scene)))


@computed(router, "/code", _size, summary="Code for a model")
def code(ask: CodeRequest) -> Code:
    """A Python script and a curl call that reproduce the numbers of the scene's own model."""
    study = _study(ask.scene)
    fitted, points = study.current, study.points
    if fitted is None:
        raise InputError("scene.model", f"there is no fit: {study.refusals[study.chosen.letter]}")
    return Code(
        python=python_script(fitted, points, affords_held_out(ask.scene)),
        curl=curl_call(fitted, points, ask.site),
        request=None if is_inline(points) else File(name=REQUEST_NAME, text=request_body(fitted)),
    )


@computed(router, "/table", _size, summary="A scene's data as a table")
def table(ask: LabRequest) -> Table:
    """Simulated or built-in data as a table of the user's own, with moved and added points written in."""
    VIEW.knobs_of(ask.scene)
    return as_table(ask.scene)
