"""Scenes that between them hold every kind of mark, axis and legend."""

from functools import reduce

import numpy as np

from whysquared import lab
from whysquared.datasets import DATASETS
from whysquared.explorer import figure as explorer
from whysquared.lessons import LESSONS
from whysquared.scene import BuiltIn, Column, Scene, Table, TextColumn

MARKUP = '<a href="x">b</a> &amp; $c$ %{x} </script>'
LONG = "The mean daily household consumption of electricity in the winter quarter, as billed (kWh) " * 3


def changed(scene, changes):
    content = scene.model_dump()
    for path, value in changes.items():
        *parents, key = path.split(".")
        reduce(lambda part, name: part.setdefault(name, {}), parents, content)[key] = value
    return Scene.model_validate(content)


def _steps():
    for slug, lesson in LESSONS.items():
        scene = lesson.opening
        for step in lesson.steps:
            scene = changed(scene, lesson.changes({**step.sets, **step.glides}) | {"step": step.name})
            yield f"{slug}/{step.name}", scene


def table(n=60, x="x", y="y", groups=(), origin=0.0, unit=1.0):
    rng = np.random.default_rng(1)
    across = rng.uniform(1, 10, n)
    up = 5 + across + rng.normal(size=n)
    columns = [
        Column(name=x, values=(origin + unit * across).tolist()),
        Column(name=y, values=(origin + unit * up).tolist()),
    ]
    if groups:
        columns.append(
            TextColumn(name="kind", kind="text", values=[groups[i % len(groups)] for i in range(n)])
        )
    return Scene(page="lab", data=Table(columns=columns), variables={"group": "kind" if groups else None})


_RIVALS = [
    {"model": {"noise": {"family": "student_t"}, "degree": 2}},
    {"model": {"log_scale_degree": 1}},
    {"terms": {"log_x": True, "log_y": True}},
]
_LOG_LOG = {"terms": {"log_x": True, "log_y": True}, "rivals": []}
_ZOOM = {"zoom_chart": "data", "zoom_x_low": 400, "zoom_x_high": 900, "zoom_y_low": 300, "zoom_y_high": 600}
_STACK_LOSS = BuiltIn(name="stack-loss")

STEPS = dict(_steps())
OTHERS = {
    "explorer": explorer.OPENING,
    "explorer/laplace": changed(explorer.OPENING, {"model.noise.family": "laplace", "edits.added": [(9, 0)]}),
    "explorer/crowded": changed(explorer.OPENING, {"data.n": 2000, "model.degree": 3}),
    "explorer/no-fit": changed(explorer.OPENING, {"data.n": 1, "edits.removed": [0]}),
    "lab": lab.OPENING,
    "lab/four-models": changed(lab.OPENING, {"rivals": _RIVALS, "edits.removed": [137]}),
    "lab/log-axes": changed(lab.OPENING, _LOG_LOG),
    "lab/checks": changed(lab.OPENING, {"knobs.plot": "all"}),
    "lab/zoomed": changed(lab.OPENING, {"knobs": _ZOOM}),
    "lab/groups": Scene(page="lab", data=BuiltIn(name="penguins"), variables={"group": "species"}),
    "lab/predictors": Scene(
        page="lab", data=_STACK_LOSS, variables={"x": list(DATASETS["stack-loss"].columns)[:3]}
    ),
    "lab/no-fit": changed(table(origin=-20), _LOG_LOG),
    "lab/markup": table(x=MARKUP, groups=(MARKUP, "A")),
    "lab/long-names": table(x=LONG, y=LONG.upper(), groups=[f"{n} {LONG}" for n in range(3)]),
    "lab/twenty-groups": table(n=200, groups=[f"Faculty of subject number {n}" for n in range(20)]),
    "lab/twenty-long-names": table(n=200, x=LONG, groups=[f"{n} {LONG}" for n in range(20)]),
    "lab/milliseconds": table(origin=1.7e12, unit=1e6),
    "lab/huge": table(unit=1e17),
    "lab/tiny": table(unit=-1e-9),
    "lab/offset": table(origin=1.7e9, unit=0.01),
}
