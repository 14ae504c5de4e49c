"""A noise whose density is a curve through a few heights, divided by the area under it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from whysquared.stats import Floats, Noise

KNOTS = np.arange(-3.0, 4.0)
"""The residuals at which the heights are given."""
LEAST_TAIL_SLOPE = 0.5
"""A tail of the loss that starts less steeply than this must bend upwards, so that the area is finite."""
_OUTWARDS = np.array([-1, 1])
_REACH, _SPACING = 45, 1 / 30
_GRID = np.linspace(-_REACH, _REACH, round(2 * _REACH / _SPACING) + 1)
"""Beyond it, even the heaviest tail has less than 10⁻⁹ of the area."""
_STRIDE = 6
SHIFTS = np.arange(-30, 31) * _STRIDE * _SPACING
"""The shifts of a line that the search tries. Each is a whole number of the grid's steps.

They reach 6, which moves a cluster of residuals at −3 to a peak at 3.
"""


def _slopes(losses: Floats) -> Floats:
    """Steffen's slopes: those of a parabola through three neighbours, limited so that no piece overshoots."""
    rises = np.diff(losses)
    before, after = rises[:-1], rises[1:]
    limit = np.minimum(np.minimum(np.abs(before), np.abs(after)), np.abs(before + after) / 4)
    inner = (np.sign(before) + np.sign(after)) * limit
    last, next_to_last = _OUTWARDS * rises[[0, -1]], _OUTWARDS * rises[[1, -2]]
    left, right = _OUTWARDS * np.minimum(1.5 * last - 0.5 * next_to_last, 2 * last).clip(min=0)
    return np.array([left, *inner, right])


@dataclass(frozen=True)
class Sketched(Noise):
    """Minus the log of the curve is a cubic between each pair of knots, and a parabola or a line beyond them.

    So a Gaussian's heights give that Gaussian exactly.
    """

    scale: float | None = 1.0
    heights: tuple[float, ...] = ()

    convex = False

    @cached_property
    def _pieces(self) -> Floats:
        """A column for each piece and tail: where it starts, then its coefficients in ascending powers."""
        losses = np.log(max(self.heights)) - np.log(self.heights)
        slopes, rises = _slopes(losses), np.diff(losses)
        start, end = slopes[:-1], slopes[1:]
        inner = [KNOTS[:-1], losses[:-1], start, 3 * rises - 2 * start - end, start + end - 2 * rises]
        least_bends = (LEAST_TAIL_SLOPE - np.abs(slopes[[0, -1]])).clip(min=0)
        bends = np.maximum(np.diff(losses, 2)[[0, -1]], least_bends) / 2
        left, right = ([KNOTS[side], losses[side], slopes[side], bends[side], 0] for side in (0, -1))
        return np.column_stack((left, np.array(inner), right))

    def _piece_at(self, z: Floats) -> tuple[Floats, ...]:
        """How far each z is along its piece, and that piece's coefficients."""
        start, *coefficients = self._pieces.take(KNOTS.searchsorted(z), axis=1)
        return z - start, *coefficients

    def penalty(self, z: Floats) -> Floats:
        """0 at the highest knot, which need not be z = 0."""
        t, a, b, c, d = self._piece_at(z)
        return a + t * (b + t * (c + t * d))

    def slope(self, z: Floats) -> Floats:
        return self.derivatives(z)[0]

    def curvature(self, z: Floats) -> Floats:
        return self.derivatives(z)[1]

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        t, _, b, c, d = self._piece_at(z)
        return b + t * (2 * c + 3 * t * d), 2 * c + 6 * t * d

    def weight(self, z: Floats) -> Floats:
        """Newton's method damps its steps with this. The usual slope(z) / z is negative between two peaks."""
        return np.ones_like(z)

    def shifted_penalties(self, z: Floats) -> Floats:
        """Roughly the penalty of z minus each of SHIFTS, along a new last axis. The grid has them ready."""
        windows = sliding_window_view(self._on_grid, (len(SHIFTS) - 1) * _STRIDE + 1)[:, ::-_STRIDE]
        starts = np.rint((z - SHIFTS[-1] + _REACH) / _SPACING).clip(0, len(windows) - 1)
        return np.asarray(windows[starts.astype(np.intp)])

    def sketch(self, r: Floats) -> Floats:
        """The curve through the heights, before it is divided by its area."""
        return np.asarray(max(self.heights) * np.exp(-self.penalty(r)))

    @cached_property
    def _on_grid(self) -> Floats:
        return self.penalty(_GRID)

    @cached_property
    def _areas(self) -> Floats:
        """The area under the sketch to the left of each point of the grid."""
        heights = max(self.heights) * np.exp(-self._on_grid)
        areas: Floats = (heights.cumsum() - heights / 2) * _SPACING
        return areas

    @property
    def area(self) -> float:
        return float(self._areas[-1])

    @property
    def log_normaliser(self) -> float:
        return math.log(self.area / max(self.heights))

    def standard_quantile(self, p: Floats) -> Floats:
        return np.asarray(np.interp(p * self.area, self._areas, _GRID))
