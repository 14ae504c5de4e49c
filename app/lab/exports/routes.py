"""The routes that export the lab's rows and code."""

import json
import shlex

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from pydantic.config import JsonDict

from whysquared.errors import InputError
from whysquared.lab import VIEW
from whysquared.lab.analysis import Analysis, can_cross_validate
from whysquared.lab.exports.preamble import is_inline
from whysquared.lab.exports.pytorch import pytorch_script
from whysquared.lab.exports.rows import CSV_NAME, as_csv, as_table
from whysquared.lab.exports.script import python_script
from whysquared.lab.models import FittedModel
from whysquared.scene import Scene, Table
from whysquared.scene.size import Size
from whysquared.web.computing.routes import computed
from whysquared.web.scene_request import SceneRequest

router = APIRouter(prefix="/lab", tags=["Lab"])

REQUEST_NAME = "lab-request.json"
_SCENE: JsonDict = {
    "page": "lab",
    "data": {"source": "built_in", "name": "anscombe-3"},
    "model": {"noise": {"family": "huber"}},
    "rivals": [{"model": {"noise": {"family": "gaussian"}}}],
}


class LabRequest(SceneRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"scene": _SCENE}]})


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
    pytorch: str
    curl: str
    request: File | None = Field(
        description="For a large table, the file that `curl` sends; the scripts then read `/lab/rows`."
    )


def _size(ask: LabRequest) -> Size:
    return VIEW.size(ask.scene)


def _analysis(scene: Scene) -> Analysis:
    return Analysis(scene, VIEW.knobs_of(scene))


def _fit_request(fitted: FittedModel) -> str:
    model = fitted.candidate.model.model_dump(exclude_defaults=True)
    fit = fitted.fit
    arrays = {"x": fit.x, "y": fit.y, "weights": fit.weights, "groups": fit.groups}
    data = {name: values.tolist() for name, values in arrays.items() if values is not None}
    return json.dumps(model | data, separators=(",", ":"))


def curl_call(fitted: FittedModel, site: str) -> str:
    """The call to the API that fits the model again."""
    body = shlex.quote(_fit_request(fitted)) if is_inline(fitted.points) else f"@{REQUEST_NAME}"
    address = shlex.quote(f"{site.rstrip('/')}/api/v1/fit")
    call = f"curl {address} \\\n  -H 'Content-Type: application/json' \\\n  -d {body}\n"
    if fitted.candidate.terms.log_y:
        jacobian = float(fitted.fit.y.sum())
        return f"# This fits log y. To score y, add {jacobian:.4f} to nll and twice that to aic.\n{call}"
    return call


@computed(router, "/rows", _size, summary="Rows with fitted values")
def rows(ask: LabRequest) -> File:
    """A CSV file of every complete row, with each model's fitted value and residual."""
    return File(name=CSV_NAME, text=as_csv(_analysis(ask.scene)))


@computed(router, "/code", _size, summary="Code for a model")
def code(ask: CodeRequest) -> Code:
    """Two scripts and a curl call that reproduce the numbers of the scene's own model."""
    analysis = _analysis(ask.scene)
    if (fitted := analysis.chosen_fit) is None:
        raise InputError("scene.model", f"there is no fit: {analysis.errors[analysis.chosen.letter]}")
    return Code(
        python=python_script(fitted, can_cross_validate(ask.scene)),
        pytorch=pytorch_script(fitted),
        curl=curl_call(fitted, ask.site),
        request=None if is_inline(fitted.points) else File(name=REQUEST_NAME, text=_fit_request(fitted)),
    )


@computed(router, "/table", _size, summary="A scene's data as a table")
def table(ask: LabRequest) -> Table:
    """Simulated or built-in data as a table of the user's own, with moved and added points written in."""
    VIEW.knobs_of(ask.scene)
    return as_table(ask.scene)
