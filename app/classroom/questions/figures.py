"""The figure that comes with a question. It is only to look at, so nothing in it can be dragged."""

import math
from functools import reduce
from typing import Any

from whysquared.classroom.questions import VOTES
from whysquared.lessons import LESSONS
from whysquared.scene import Scene


def lesson_scene(name: str) -> Scene:
    """The scene that a link to the question's step opens."""
    slug, own_name = VOTES[name]
    lesson = LESSONS[slug]
    step = next(step for step in lesson.steps if step.asks and step.asks.name == own_name)
    scene: dict[str, Any] = lesson.opening.model_dump() | {"step": step.name}
    for path, value in lesson.changes({**step.sets, **step.glides}).items():
        *parents, key = path.split(".")
        reduce(lambda part, name: part.setdefault(name, {}), parents, scene)[key] = value
    return Scene.model_validate(scene)


def _rounded(values: Any, axis: dict[str, Any]) -> Any:
    """To a ten-thousandth of the axis or finer. Further digits would be most of what a phone downloads."""
    if isinstance(values, list):
        return [_rounded(value, axis) for value in values]
    span = axis["high"] - axis["low"]
    is_roundable = isinstance(values, float) and axis["kind"] != "log" and 0 < span < math.inf
    return round(values, 4 - math.floor(math.log10(span))) if is_roundable else values


def _still_chart(chart: dict[str, Any]) -> dict[str, Any]:
    marks = [
        mark | {key: _rounded(mark[key], chart[key[0]]) for key in ("x", "y", "x2", "y2") if key in mark}
        for mark in chart["marks"]
    ]
    return chart | {"marks": marks, "handles": [], "editing": None, "zoomable": False, "inspectable": False}


def still(picture: dict[str, Any]) -> dict[str, Any]:
    """A drawn picture's charts alone. Its numbers and tables could give the answer away."""
    charts = [_still_chart(chart) for chart in picture["charts"]]
    return picture | {"charts": charts, "values": {}, "sliders": {}, "tables": {}, "notices": []}
