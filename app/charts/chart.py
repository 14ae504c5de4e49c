"""One chart: two axes and marks in data units, painted in order. The page only maps them to pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, Unpack

import numpy as np
from pydantic.json_schema import SkipJsonSchema

from whysquared.charts.marks import Anchor, Contours, Mark, Style, Symbol, Values, Vector
from whysquared.stats.arrays import Floats, Indices


@cache
def _steps(count: int) -> Floats:
    return np.linspace(0.0, 1.0, count)


@dataclass
class Axis:
    title: str
    low: float
    high: float
    kind: Literal["linear", "log", "bare"] = "linear"
    """A bare axis has no ticks."""
    ticks: Sequence[tuple[float, str]] | None = None
    """Values and their labels. With None, the page chooses round numbers that fit."""

    @classmethod
    def around(cls, title: str, values: Floats, pad: float = 0.08) -> "Axis":
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        room = (high - low) * pad or abs(high) * pad or 1.0
        return cls(title, low - room, high + room)

    @property
    def span(self) -> float:
        return self.high - self.low

    def clip(self, value: float) -> float:
        return min(max(float(value), self.low), self.high)

    def covering(self, values: Floats) -> "Axis":
        """Grown in coarse steps until the values fit, so that a small change seldom moves the axis."""
        if not len(values):
            return self
        under, over = max(0, self.low - float(values.min())), max(0, float(values.max()) - self.high)
        # Steps of a tiny axis could be too many to count.
        step = max(self.span / 8, 1e-12 * (under + over))
        below, above = math.ceil(under / step), math.ceil(over / step)
        return Axis(self.title, self.low - below * step, self.high + above * step, self.kind, self.ticks)

    def grid(self, count: int = 121) -> Floats:
        """Evenly spaced on screen, from end to end."""
        if self.kind == "log":
            return np.geomspace(self.low, self.high, count)
        return self.low + self.span * _steps(count)


@dataclass
class Handle:
    """Something to drag. It writes its position to the scene paths `sets_x` and `sets_y`."""

    label: str
    x: float
    y: float
    sets_x: str | None = None
    sets_y: str | None = None
    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None
    ink: str = "guess"
    grip: bool = False
    """Whether it is only a place to hold some other mark by. An exported figure then leaves it out."""


@dataclass
class Chart:
    name: str
    title: str
    x: Axis
    y: Axis
    summary: str = ""
    """What the chart shows, for a reader who cannot see it, and in the caption of an exported figure."""
    marks: list[Mark] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)
    surface: Contours | None = None
    coefficients: Vector | None = None
    """Of the fit that the chart draws."""
    editing: Literal["move", "all", "pick"] | None = None
    """What the user may do to points with ids: move them; also add and delete; or only pick one."""
    inspectable: bool = False
    """Whether a point with an id shows its row, its mark's label and its values when pointed at."""
    zoomable: bool = False
    """Whether the user may zoom and pan. That sets the knobs whose names start with `zoom_`."""
    zoomed: bool = False
    """Whether the axes are the ones that the user chose. Points beyond them are then not drawn."""
    _for_export: SkipJsonSchema[bool] = False

    @property
    def for_export(self) -> bool:
        return self._for_export

    def drawable(self, y: Floats) -> Floats:
        """Heights cut off at the axis. An exported figure can be zoomed out, so it keeps all that it can."""
        cut = y.clip(self.y.low, self.y.high)
        if not self._for_export:
            return cut
        return np.where(np.isfinite(y) & ((y > 0) | (self.y.kind != "log")), y, cut)

    def line(self, x: Values, y: Values, **style: Unpack[Style]) -> None:
        """NaN breaks the line. Rows of 2-D arrays are separate lines."""
        self.marks.append({"kind": "line", "x": x, "y": y, **style})

    def shape(self, x: Values, y: Values, **style: Unpack[Style]) -> None:
        """A filled outline, closed by a straight edge that is not stroked; one for each row of 2-D arrays."""
        self.marks.append({"kind": "shape", "x": x, "y": y, **style})

    def band(self, x: Values, y: Values, y2: Values, **style: Unpack[Style]) -> None:
        """The region between two curves; only `y` is stroked."""
        self.marks.append({"kind": "band", "x": x, "y": y, "y2": y2, **style})

    def segments(
        self, x: Values, y: Values, x2: Values, y2: Values, *, arrows: bool = False, **style: Unpack[Style]
    ) -> None:
        self.marks.append({"kind": "segments", "x": x, "y": y, "x2": x2, "y2": y2, "arrows": arrows, **style})

    def bars(self, x: Values, y: Values, x2: Values, y2: Values, **style: Unpack[Style]) -> None:
        """Rectangles, by opposite corners."""
        self.marks.append({"kind": "bars", "x": x, "y": y, "x2": x2, "y2": y2, **style})

    def squares(self, x: Values, y: Values, y2: Values, **style: Unpack[Style]) -> None:
        """Squares on screen, each with one side from (x, y) to (x, y2)."""
        self.marks.append({"kind": "squares", "x": x, "y": y, "y2": y2, **style})

    def points(
        self,
        x: Values,
        y: Values,
        *,
        ids: Indices | None = None,
        size: Values | None = None,
        symbol: Symbol = "dot",
        **style: Unpack[Style],
    ) -> None:
        """Points with the same id are marked together in every chart. `size` is a radius in pixels.

        A point beyond the axes is drawn as an arrowhead at the edge, unless the chart is zoomed.
        """
        self.marks.append(
            {"kind": "points", "x": x, "y": y, "ids": ids, "size": size, "symbol": symbol, **style}
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        anchor: Anchor = "start",
        offset: tuple[float, float] = (0, 0),
        **style: Unpack[Style],
    ) -> None:
        """Plain text, kept inside the axes and over every other mark.

        `offset` is in ems, rightwards and upwards.
        """
        self.marks.append(
            {"kind": "text", "x": x, "y": y, "text": text, "anchor": anchor, "offset": offset, **style}
        )

    def hline(self, y: float, **style: Unpack[Style]) -> None:
        """A horizontal line from edge to edge."""
        self.line((self.x.low, self.x.high), y, **style)

    def vline(self, x: float, **style: Unpack[Style]) -> None:
        """A vertical line from edge to edge."""
        self.line(x, (self.y.low, self.y.high), **style)

    def contours(self, x: Floats, y: Floats, z: Floats, *, ink: str = "residual") -> None:
        """Shaded levels of `z[y][x]`, darkest where lowest. Slow to redraw: keep it still."""
        self.surface = {"x": x, "y": y, "z": z, "ink": ink}
