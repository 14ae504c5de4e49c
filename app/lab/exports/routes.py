"""What the lab hands out: its rows, and code that finds its numbers again."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from whysquared.errors import InputError
from whysquared.lab import VIEW
from whysquared.lab.exports.call import REQUEST_NAME, curl_call, request_body
from whysquared.lab.exports.rows import CSV_NAME, as_csv, as_table
from whysquared.lab.exports.script import is_inline, python_script
from whysquared.lab.study import Study, affords_held_out
from whysquared.scene import Scene, Table
from whysquared.scene.data import Part
from whysquared.web import lane
from whysquared.web.replies import reply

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


def _study(scene: Scene) -> Study:
    knobs = VIEW.knobs_of(scene)
    lane.expect(VIEW.seconds(scene, knobs))
    return Study(scene, knobs)


@router.post("/rows", summary="Rows with fitted values")
async def rows(request: LabRequest) -> File:
    """A CSV file of every complete row, with each model's fitted value and residual."""
    return File(name=CSV_NAME, text=as_csv(_study(request.scene)))


@router.post("/code", summary="Code for a model")
async def code(request: CodeRequest) -> Code:
    """A Python script and a curl call that reproduce the numbers of the scene's own model."""
    study = _study(request.scene)
    fitted, points = study.current, study.points
    if fitted is None:
        raise InputError("scene.model", f"there is no fit: {study.refusals[study.chosen.letter]}")
    return Code(
        python=python_script(fitted, points, affords_held_out(request.scene)),
        curl=curl_call(fitted, points, request.site),
        request=None if is_inline(points) else File(name=REQUEST_NAME, text=request_body(fitted)),
    )


@router.post("/table", response_model=Table, summary="A scene's data as a table")
async def table(request: LabRequest) -> Response:
    """Simulated or built-in data as a table of the user's own, with moved and added points written in."""
    lane.expect(VIEW.seconds(request.scene, VIEW.knobs_of(request.scene)))
    return reply(as_table(request.scene).model_dump())
