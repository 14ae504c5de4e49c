"""What the figures of several lessons have in common."""

from typing import Unpack

import numpy as np

from whysquared.charts import Chart, Handle, Style
from whysquared.errors import InputError
from whysquared.scene import Points, Scene, Simulated, Variables
from whysquared.scene.points import unedited
from whysquared.stats import Floats

Line = tuple[float, float] | Floats
"""An intercept and a slope."""


def draw_line(chart: Chart, line: Line, **style: Unpack[Style]) -> None:
    ends = chart.x.grid(2)
    chart.line(ends, line[0] + line[1] * ends, **style)


def add_line_handles(chart: Chart, left: tuple[float, float], right: tuple[float, float]) -> None:
    """Handles at these two places, which set the knobs `left` and `right`."""
    chart.handles.append(Handle("Left end of your line", *left, sets_y="knobs.left", grip=True))
    chart.handles.append(Handle("Right end of your line", *right, sets_y="knobs.right", grip=True))


def simulation_of(scene: Scene) -> Simulated:
    if not isinstance(scene.data, Simulated):
        raise InputError("data", "this figure works only with simulated data; use the lab for other data")
    return scene.data


def sample_of(data: Simulated) -> Points:
    return unedited(data, Variables())


def even_shares(count: int) -> Floats:
    """The quantiles at these shares show a distribution's shape without the accidents of a sample."""
    return (np.arange(count) + 0.5) / count


def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"
