"""Turns a picture into a Plotly figure. The figure is plain data, so this needs no import of Plotly."""

from whysquared.charts.export.figure import PlotlyFigure, figure_of
from whysquared.charts.export.inks import Theme
from whysquared.charts.export.sheet import Shape

__all__ = ["PlotlyFigure", "Shape", "Theme", "figure_of"]
