"""A scene as a Plotly figure, for slides and reports."""

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from whysquared.charts.chart import Chart
from whysquared.charts.export import PlotlyFigure, Shape, Theme, figure_of
from whysquared.datasets import DATASETS
from whysquared.lessons import LESSONS
from whysquared.scene import BuiltIn, Scene, Simulated
from whysquared.scene.points import unedited
from whysquared.scene.scene import Word
from whysquared.scene.size import Size
from whysquared.stats.formatting import listed
from whysquared.web.api.scenes import ViewName
from whysquared.web.computing.routes import computed
from whysquared.web.figures import view_named
from whysquared.web.scene_request import SceneRequest

router = APIRouter(tags=["scenes"])


class FigureRequest(SceneRequest):
    chart: Word | None = Field(None, description="The name of one of the picture's charts; null for all.")
    shape: Shape = "wide"
    theme: Theme = "light"
    caption: bool = Field(True, description="Whether to describe the charts. The data are always credited.")


def _source(scene: Scene) -> str:
    """The true line and σ of simulated data are left out, because an exercise may ask for them."""
    if isinstance(scene.data, BuiltIn):
        dataset = DATASETS[scene.data.name]
        return f"Data: {dataset.label}. {dataset.credit}"
    return "The data are simulated." if isinstance(scene.data, Simulated) else ""


def _edits(scene: Scene) -> str:
    """A scene keeps the edits of rows that it no longer has, and the move of a deleted point."""
    edits = scene.edits
    rows = set(unedited(scene.data, scene.variables).ids.tolist() if edits.moved or edits.removed else ())
    removed = rows.intersection(edits.removed)
    changes = {"moved": edits.moved.keys() & (rows - removed), "added": edits.added, "left out": removed}
    made = [
        f"{len(points):,} {'point was' if len(points) == 1 else 'points were'} {change}"
        for change, points in changes.items()
        if points
    ]
    return f" For this figure, {listed(made)}." if made else ""


def _has_data(chart: Chart) -> bool:
    """Up to three dots only mark places on curves."""
    return any(mark["kind"] == "points" and np.size(mark["x"]) > 3 for mark in chart.marks)


def _size(name: str, ask: FigureRequest) -> Size:
    return Size(view_named(name).size(ask.scene).numbers, is_simple=False)


@computed(router, "/views/{name}/figure", _size)
def figure(name: ViewName, ask: FigureRequest) -> PlotlyFigure:
    """A scene's charts as a Plotly figure, which `plotly.graph_objects.Figure` takes as it is."""
    picture = view_named(name).picture(ask.scene, for_export=True)
    if name in LESSONS and isinstance(ask.scene.data, Simulated):
        # A lesson's step may draw data of its own, or none, in place of the scene's data and edits.
        shown = [chart for chart in picture.charts if ask.chart in (None, chart.name)]
        credit = "The data are made up." if any(map(_has_data, shown)) else ""
    else:
        credit = _source(ask.scene) + _edits(ask.scene)
    return figure_of(picture, ask.chart, ask.shape, ask.theme, ask.caption, credit)
