"""Everything that can be dragged in each step of each lesson, as the requests that a page would send."""

import copy
from dataclasses import dataclass
from functools import reduce

import numpy as np
from bs4 import BeautifulSoup

from whysquared.explorer.figure import OPENING
from whysquared.lab.figure import OPENING as LAB
from whysquared.lessons import LESSONS
from whysquared.scene import Scene
from whysquared.web.figures import VIEWS

FOUR_FAMILIES = ("gaussian", "laplace", "huber", "student_t")


def changed(scene, changes):
    scene = copy.deepcopy(scene)
    for path, value in changes.items():
        *parents, key = path.split(".")
        reduce(lambda part, name: part.setdefault(name, {}), parents, scene)[key] = value
    return scene


def picture_of(scene):
    return VIEWS[scene["page"]].picture(Scene.model_validate(scene))


@dataclass
class Drag:
    """`move` gives the changes to the scene at each share of the way, from 0 to 1."""

    name: str
    scene: dict
    move: object

    def __post_init__(self):
        self.path = f"/api/v1/views/{self.scene['page']}"
        charts = picture_of(self.scene).charts
        self.held = {c.name: [float(end) for end in (c.x.low, c.x.high, c.y.low, c.y.high)] for c in charts}

    def request(self, share):
        return {"scene": changed(self.scene, self.move(share)), "held": self.held}


def sliding(path, low, high, log=False, whole=False):
    def move(share):
        value = float(low * (high / low) ** share if log else low + (high - low) * share)
        return {path: round(value) if whole else min(max(value, low), high)}

    return move


def _along(axis, limits=None):
    low, high = limits or (axis.low + 0.15 * axis.span, axis.high - 0.15 * axis.span)
    return lambda share: float(np.clip(low + (high - low) * share, axis.low, axis.high))


def _moving_a_handle(chart, handle):
    ways = {handle.sets_x: _along(chart.x, handle.x_limits), handle.sets_y: _along(chart.y, handle.y_limits)}
    return lambda share: {path: way(share) for path, way in ways.items() if path}


def _moving_a_point(chart):
    return lambda share: {"edits.moved.0": [_along(chart.x)(share / 3), _along(chart.y)(share)]}


def _is_shown(control, scene):
    for rule in filter(None, (part.get("data-when") for part in (control, *control.parents))):
        path, _, wanted = rule.partition("=")
        value = reduce(lambda part, name: (part or {}).get(name), path.rstrip("!").split("."), scene)
        if (str("null" if value is None else value).lower() in wanted.split("|")) == path.endswith("!"):
            return False
    return True


def _moves(scene, page):
    picture = picture_of(scene)
    for slider in page.select(".slider[data-path]"):
        if _is_shown(slider, scene):
            path, given = slider["data-path"], picture.sliders.get(slider["data-path"])
            ends = (given.low, given.high) if given else (float(slider[f"data-{e}"]) for e in ("low", "high"))
            yield path, sliding(path, *ends, slider.has_attr("data-log"), slider.has_attr("data-whole"))
    for chart in picture.charts:
        for handle in chart.handles:
            yield handle.sets_y or handle.sets_x, _moving_a_handle(chart, handle)
        if chart.editing in ("all", "move"):
            yield "a point", _moving_a_point(chart)


def steps_of(slug):
    """The scene at each step, for a student who goes through the steps in order."""
    lesson = LESSONS[slug]
    scene = lesson.opening.model_dump(mode="json")
    scene["knobs"] = lesson.view.knobs_of(lesson.opening).model_dump(mode="json")
    for step in lesson.steps:
        scene = changed(scene, {"step": step.name, **lesson.changes({**step.sets, **step.glides})})
        yield scene


def in_lesson(client, slug):
    """A step with nothing to drag still draws its picture, so it counts as a drag that changes nothing."""
    page = BeautifulSoup(client.get(f"/lessons/{slug}").text, "html.parser")
    for scene in steps_of(slug):
        for name, move in dict(_moves(scene, page)).items() or [("still", lambda _: {})]:
            yield Drag(f"{slug}, {scene['step']}, {name.removeprefix('knobs.')}", scene, move)


def in_explorer(seed=4):
    scene = changed(OPENING.model_dump(mode="json"), {"data.seed": seed})
    return Drag("explorer, a point", scene, _moving_a_point(picture_of(scene).charts[0]))


def lab_scene(rows, seed=1):
    """Simulated rows, with a model for each of four kinds of noise."""
    first, *others = ({"noise": {"family": family}} for family in FOUR_FAMILIES)
    data = {"source": "simulated", "n": rows, "seed": seed}
    scene = LAB.model_dump() | {
        "data": data,
        "model": first,
        "rivals": [{"model": one} for one in others],
    }
    return Scene.model_validate(scene).model_dump(mode="json")


def in_lab(rows, seed=1):
    return Drag(f"lab, {rows:,} rows, true σ", lab_scene(rows, seed), sliding("data.sigma", 0.5, 3))
