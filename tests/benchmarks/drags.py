"""Everything that can be dragged in each step of each lesson, as the requests that a page would send."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import orjson
from bs4 import BeautifulSoup

from whysquared.charts.frame import frame_of
from whysquared.explorer.figure import OPENING
from whysquared.lab.figure import OPENING as LAB
from whysquared.lessons import LESSONS
from whysquared.scene import Scene
from whysquared.web.figures import VIEWS

FOUR_FAMILIES = ("gaussian", "laplace", "huber", "student_t")


def changed(scene, changes):
    scene = orjson.loads(orjson.dumps(scene))
    for path, value in changes.items():
        *parents, key = path.split(".")
        reduce(lambda part, name: part.setdefault(name, {}), parents, scene)[key] = value
    return scene


def picture_of(scene, held=None):
    return VIEWS[scene["page"]].picture(Scene.model_validate(scene), held=held)


@dataclass
class Drag:
    """`move` gives the changes to the scene at each share of the way, from 0 to 1.

    `grip` selects what to hold on the page, unless that is a slider with too few stops to be timed.
    """

    name: str
    scene: dict
    move: object
    grip: str | None = None

    def __post_init__(self):
        self.path = f"/api/v1/views/{self.scene['page']}"
        charts = picture_of(self.scene).charts
        self.held = {c.name: [float(end) for end in (c.x.low, c.x.high, c.y.low, c.y.high)] for c in charts}

    def request(self, share):
        return {"scene": changed(self.scene, self.move(share)), "held": self.held}

    @cached_property
    def known(self):
        """The keys of the arrays that this drag does not change."""
        pictures = [picture_of(**self.request(share)) for share in (0.2, 0.5, 0.8)]
        frames = [frame_of(picture, ()) for picture in pictures]
        return list(set.intersection(*({*one.exact, *(key for key, *_ in one.rounded)} for one in frames)))

    def body(self, share):
        return orjson.dumps(self.request(share) | {"known": self.known})


def sliding(path, low, high, log=False, whole=False):
    """A slider gives about three digits."""

    def move(share):
        value = float(f"{low * (high / low) ** share if log else low + (high - low) * share:.3g}")
        return {path: round(value) if whole else min(max(value, low), high)}

    return move


def _along(axis, limits=None):
    low, high = limits or (axis.low + 0.15 * axis.span, axis.high - 0.15 * axis.span)
    return lambda share: float(np.clip(low + (high - low) * share, axis.low, axis.high))


def _moving_a_handle(chart, handle):
    ways = {handle.sets_x: _along(chart.x, handle.x_limits), handle.sets_y: _along(chart.y, handle.y_limits)}
    return lambda share: {path: way(share) for path, way in ways.items() if path}


def _moving_a_point(chart, players=()):
    """As on the page, this sends each player back to its start."""
    rewound = {player["data-plays"]: 0 for player in players}
    return lambda share: {"edits.moved.0": [_along(chart.x)(share / 3), _along(chart.y)(share)], **rewound}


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
            ends = (given.low, given.high) if given else (slider["data-low"], slider["data-high"])
            (low, high), log, whole = map(float, ends), *map(slider.has_attr, ("data-log", "data-whole"))
            grip = None if whole and high - low < 100 else f'[id="{path}"]'
            yield path, sliding(path, low, high, log, whole), grip
    for chart in picture.charts:
        within = f"[data-testid={chart.name}-chart]"
        for index, handle in enumerate(chart.handles):
            grip = f"{within} .handle >> nth={index}"
            yield handle.sets_y or handle.sets_x, _moving_a_handle(chart, handle), grip
        if chart.editing in ("all", "move"):
            yield (
                "a point",
                _moving_a_point(chart, page.select("[data-plays]")),
                f"{within} [data-id] >> nth=0",
            )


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
        for name, move, grip in list(_moves(scene, page)) or [("still", lambda _: {}, None)]:
            yield Drag(f"{slug}, {scene['step']}, {name.removeprefix('knobs.')}", scene, move, grip)


def in_explorer():
    """A point, the assumed σ and the true σ."""
    scene, paths = OPENING.model_dump(mode="json"), ("model.noise.scale", "data.sigma")
    point = Drag(
        "a point", scene, _moving_a_point(picture_of(scene).charts[0]), "[data-testid=point] >> nth=0"
    )
    return [point, *(Drag(path, scene, sliding(path, 0.5, 3), f'[id="{path}"]') for path in paths)]


def in_lab(rows):
    """The true σ of simulated rows, with a model for each of four kinds of noise."""
    first, *others = ({"noise": {"family": family}} for family in FOUR_FAMILIES)
    parts = {
        "data": {"source": "simulated", "n": rows},
        "model": first,
        "rivals": [{"model": one} for one in others],
    }
    scene = Scene.model_validate(LAB.model_dump() | parts).model_dump(mode="json")
    return Drag(f"lab, {rows:,} rows", scene, sliding("data.sigma", 0.5, 3), '[id="data.sigma"]')
