"""A fit as a Plotly figure: the lab's own chart of the data, as the lab would export it."""

import numpy as np
from plotly.graph_objects import Figure  # type: ignore[import-untyped]

from whysquared import lab
from whysquared.charts import Chart
from whysquared.charts.export import figure_of
from whysquared.notebook.link import scene_of
from whysquared.stats import AnyFit


def plot(fit: AnyFit) -> Figure:
    """The points, the fitted curve and its prediction band, with the equation under them.

    With several predictors, it shows observed y against predicted y.
    """
    picture = lab.VIEW.picture(scene_of(fit), for_export=True)
    chart = picture.charts[0]
    _make_room_for_bands(chart)
    figure = figure_of(picture, chart.name)
    return Figure(figure.data, figure.layout)


def _make_room_for_bands(chart: Chart) -> None:
    """The lab fits its axis to the points alone. A band that would flatten them still runs off."""
    low, high = chart.y.low - chart.y.span / 2, chart.y.high + chart.y.span / 2
    for mark in chart.marks:
        if mark["kind"] == "band":
            chart.y = chart.y.covering(np.append(mark["y"], mark["y2"]).clip(low, high))
