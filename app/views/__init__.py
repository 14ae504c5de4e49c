"""A view turns a scene into a picture: every number that one figure needs."""

from whysquared.views.chart import Axis, Chart
from whysquared.views.picture import Picture
from whysquared.views.view import Knobs, View

__all__ = ["Axis", "Chart", "Knobs", "Picture", "View"]
