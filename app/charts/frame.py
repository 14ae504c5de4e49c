"""A picture as it is sent during a drag: no finer than a screen, and without arrays that the page has."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from whysquared.charts.chart import Axis
from whysquared.charts.picture import Picture
from whysquared.stats.arrays import max_abs, quietly

STEPS_ALONG_AXIS = 4096
"""Coordinates are rounded to a grid with at least this many steps from one end of their axis to the other."""
SHORTEST = 8
"""A shorter array stays in its mark as it is."""
_LARGEST_COUNT = 2.0**51
"""JavaScript adds and subtracts whole numbers up to this size exactly."""

Grid = tuple[int, bool]
"""The step is 2 to this power. If the flag is set, it is a step in log₂ of the value."""
_NOT_ON_AN_AXIS: dict[str, Grid | None] = {"ids": (0, False), "size": (-4, False)}


@dataclass
class Frame:
    """static/js/core/frames.js turns this back into a picture. Arrays that were `known` are left out."""

    picture: dict[str, Any]
    """A picture, with a key in the place of each long array."""
    rounded: list[tuple[str, Grid, tuple[int, ...]]]
    """The key, the grid and the shape of each array in `moves`, in order."""
    moves: list[int]
    """Their running total gives each value as a count of steps."""
    exact: dict[str, list[Any]]


def _grid_of(axis: Axis) -> Grid | None:
    """A step that is a power of 2 adds no error of its own, however large or small the data are."""
    log = axis.kind == "log"
    step = (math.log2(axis.high / axis.low) if log else axis.span) / STEPS_ALONG_AXIS
    return (math.frexp(step)[1] - 1, log) if 1e-300 < step < math.inf else None


def _public(part: object) -> dict[str, Any]:
    return {name: value for name, value in vars(part).items() if name[0] != "_"}


@quietly()
def frame_of(picture: Picture, known: Iterable[str]) -> Frame:
    frame, keys, counts = Frame(_public(picture), [], [], {}), set(known), []

    def with_keys(part: Any, grids: dict[str, Grid | None]) -> dict[str, Any]:
        keyed = dict(part)
        for name, values in part.items():
            if type(values) is np.ndarray and values.size >= SHORTEST:
                grid = grids.get(name)
                # Unlike those of strings, the hashes of numbers are the same in every process.
                key = keyed[name] = f"{crc32(values.tobytes(), hash((grid or 0, values.shape)) % 2**32):x}"
                if key not in keys:
                    keys.add(key)
                    add(key, values, grid)
        return keyed

    def add(key: str, values: NDArray[Any], grid: Grid | None) -> None:
        """An array with a gap in it, or with a value too many steps from 0 to count, stays exact."""
        if grid:
            steps = (np.log2(values) if grid[1] else values).ravel() * 2.0 ** -grid[0]
            if max_abs(steps) < _LARGEST_COUNT:
                frame.rounded.append((key, grid, values.shape))
                counts.append(steps)
                return
        frame.exact[key] = values.tolist()

    charts = frame.picture["charts"] = []
    for chart in picture.charts:
        across, up = _grid_of(chart.x), _grid_of(chart.y)
        grids = {"x": across, "x2": across, "y": up, "y2": up, **_NOT_ON_AN_AXIS}
        marks = [with_keys(mark, grids) for mark in chart.marks]
        charts.append(
            {**_public(chart), "marks": marks, "surface": chart.surface and with_keys(chart.surface, {})}
        )
    totals = np.rint(np.concatenate([(0,), *counts])).astype(np.int64)
    frame.moves = (totals[1:] - totals[:-1]).tolist()
    return frame
