"""The figure that comes with a question. It is only to look at, so nothing in it can be dragged."""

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


def still(picture: dict[str, Any]) -> dict[str, Any]:
    """A drawn picture's charts alone. Its numbers and tables could give the answer away."""
    inert: dict[str, object] = {"handles": [], "editing": None, "zoomable": False, "inspectable": False}
    charts = [chart | inert for chart in picture["charts"]]
    return picture | {"charts": charts, "values": {}, "sliders": {}, "tables": {}, "notices": []}
