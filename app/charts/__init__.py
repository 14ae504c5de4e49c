"""A view turns a scene into a picture: every number that one figure needs."""

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.picture import Picture
from whysquared.charts.view import Knobs, View

__all__ = ["Axis", "Chart", "Knobs", "Picture", "View"]
