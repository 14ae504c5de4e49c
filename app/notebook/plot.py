"""A fit as a Plotly figure: the lab's own chart of the data, as the lab would export it."""

from plotly.graph_objects import Figure  # type: ignore[import-untyped]

from whysquared import lab
from whysquared.charts.export import figure_of
from whysquared.notebook.link import scene_of
from whysquared.stats import Fit


def plot(fit: Fit) -> Figure:
    """The points, the fitted curve and its prediction band, with the equation under them.

    With several predictors, it shows observed y against predicted y.
    """
    figure = figure_of(lab.VIEW.picture(scene_of(fit), for_export=True), "data")
    return Figure(figure.data, figure.layout)
