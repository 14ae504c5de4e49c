"""A view turns a scene into a picture: every number that one figure needs."""

from whysquared.charts.chart import Axis, Chart, Handle
from whysquared.charts.marks import Dash, Style
from whysquared.charts.picture import Picture, number
from whysquared.charts.view import Draw, Knobs, View

__all__ = ["Axis", "Chart", "Dash", "Draw", "Handle", "Knobs", "Picture", "Style", "View", "number"]
