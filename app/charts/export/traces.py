"""Each kind of mark as Plotly traces, which look like what static/js/charts/marks.js paints."""

from collections.abc import Iterator, Sequence

import numpy as np

from whysquared.charts.chart import Axis
from whysquared.charts.export.axes import Json
from whysquared.charts.export.inks import Inks, mixed, tinted
from whysquared.charts.export.legends import BEYOND, Entry, entry_of, is_beyond, is_group, marks_of
from whysquared.charts.export.sheet import Panel
from whysquared.charts.export.text import escaped, wrapped
from whysquared.charts.marks import (
    BandMark,
    BarsMark,
    Contours,
    LineMark,
    Mark,
    PointsMark,
    SegmentsMark,
    ShapeMark,
    SquaresMark,
    Values,
)
from whysquared.stats import Floats

USUAL = {
    "line": (2, 0),
    "shape": (1.5, 0.13),
    "band": (2, 0.13),
    "segments": (1.5, 0),
    "bars": (0, 0.55),
    "squares": (0.75, 0.12),
    "points": (0, 0.9),
}
"""The stroke width and fill opacity of each kind, where the mark gives none."""
_DASHES = {"dash": (4, 2.5), "dot": (1, 1.6), "dashdot": (4, 1.6, 1, 1.6), "longdash": (8, 2.5)}
_SYMBOLS = {
    "dot": "circle",
    "ring": "circle-open",
    "tick": "line-ns-open",
    "triangle": "triangle-up",
    "wedge": "triangle-down",
    "cross": "x",
    "plus": "cross",
}
_DIAMETERS = {"triangle": 2.6, "wedge": 2.6, "star": 2.4, "cross": 2.3, "plus": 2.3}
"""In radii, for the symbols that Plotly draws smaller than a dot."""
_CROWD = 300
_HOVER_LETTERS = 30


def _columns(*columns: Values) -> list[Floats]:
    """An empty mark gets one gap, because Plotly leaves an empty trace out of the legend."""
    spread = np.broadcast_arrays(*map(np.atleast_1d, columns))
    return [np.array(each, dtype=float) if each.size else np.array([np.nan]) for each in spread]


def _joined(rows: Floats) -> Floats:
    """Several lines as one, with gaps between them."""
    rows = np.atleast_2d(rows)
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()[:-1]


def _digits(axis: Axis) -> int:
    """Enough to tell apart the values on an axis that is far from 0."""
    return min(5 + int(np.log10(max(abs(axis.low) / axis.span, 1))), 16)


def _short(text: str) -> str:
    return escaped(*wrapped(text, _HOVER_LETTERS, 1, most=1))


class TraceBuilder:
    """Makes the traces of one chart. A legend shows a mark's first trace that does not set `showlegend`."""

    def __init__(self, panel: Panel, inks: Inks) -> None:
        self.panel, self.chart, self.inks = panel, panel.chart, inks
        self.marks = marks_of(panel.chart)
        rows = [mark["ids"] for mark in self.marks if mark["kind"] == "points"]
        self.rows = sum(len(ids) for ids in rows if ids is not None)
        self.groups = {entry_of(mark)[1]: mark["label"] for mark in self.marks if is_group(mark)}
        """The name of each group of rows, by its ink."""

    def traces(self) -> Iterator[tuple[Entry, Json]]:
        """In the order in which they are painted, each with the legend's entry for it."""
        if self.chart.surface:
            yield ("", ""), self._contours(self.chart.surface)
        first = None
        # Plotly draws no axes for a chart without a trace.
        for mark in self.marks or [LineMark(kind="line", x=(), y=())]:
            first = first if first and self._continues(mark, first) else mark
            is_group_curve = mark["kind"] == "line" and entry_of(mark)[1] in self.groups
            name = self._name(mark if is_group_curve else first)
            entry, common = entry_of(first), {"type": "scatter", "name": escaped(name)}
            for trace in self._traces_of(mark):
                yield entry, common | trace
            if mark["kind"] == "points" and (arrows := self._beyond(mark)):
                yield (BEYOND, entry[1]), common | arrows

    def _continues(self, mark: Mark, first: Mark) -> bool:
        """A model has a curve and a band for each group of rows, and only the first has the label."""
        inks = {entry_of(mark)[1], entry_of(first)[1]}
        return (
            bool(self.groups and first.get("label") and not mark.get("label"))
            and all(mark.get(key) == first.get(key) for key in ("kind", "width", "dash"))
            and (len(inks) == 1 or inks <= self.groups.keys())
        )

    def _traces_of(self, mark: Mark) -> Iterator[Json]:
        if mark["kind"] == "line" or mark["kind"] == "shape":
            yield from self._curves(mark)
        elif mark["kind"] == "band":
            yield from self._band(mark)
        elif mark["kind"] == "segments":
            yield from self._segments(mark)
        elif mark["kind"] == "bars":
            yield self._boxes(mark, *_columns(mark["x"], mark["y"], mark["x2"], mark["y2"]))
        elif mark["kind"] == "squares":
            yield self._squares(mark)
        elif mark["kind"] == "points":
            yield self._points(mark)

    def _name(self, mark: Mark) -> str:
        """A mark without a label is known by the text or the group that shares its ink, or by its chart."""
        label, ink = entry_of(mark)
        names = [each["text"] for each in self.marks if each["kind"] == "text" and entry_of(each)[1] == ink]
        names += [self.groups[ink]] if ink in self.groups else []
        if label or len(names) == 1:
            return label or names[0]
        return "Data" if mark["kind"] == "points" and mark["ids"] is not None else self.chart.title

    def _colour(self, mark: Mark, opacity: float = 1) -> str:
        return tinted(self.inks[entry_of(mark)[1]], opacity * mark.get("opacity", 1))

    def _fill(self, mark: Mark) -> float:
        return mark.get("fill", USUAL[mark["kind"]][1])

    def _stroke(self, mark: Mark) -> Json:
        width, dash = mark.get("width", USUAL[mark["kind"]][0]), mark.get("dash")
        stroke = {"color": self._colour(mark, 0.7 if mark["kind"] == "squares" else 1), "width": width}
        if dash:
            stroke["dash"] = ",".join(
                f"{length * min(max(width, 1.5), 2.2):.1f}px" for length in _DASHES[dash]
            )
        return stroke

    def _hover(self, x: Sequence[str] = ("x",), y: Sequence[str] = ("y",), first: str = "") -> Json:
        """`x` and `y` name a value, or the two ends of a range. The numbers of a bare axis mean nothing."""
        values = [
            f"{_short(axis.title or name)}: " + " to ".join(f"%{{{end}:.{_digits(axis)}~g}}" for end in ends)
            for axis, name, ends in ((self.chart.x, "x", x), (self.chart.y, "y", y))
            if axis.kind != "bare"
        ]
        return {
            "hovertemplate": "<br>".join([f"<b>%{{fullData.name}}</b>{first}", *values]) + "<extra></extra>"
        }

    def _line(self, mark: Mark, x: Floats, y: Floats) -> Json:
        # Plotly's simplified curves have corners that show in print.
        return {
            "x": x,
            "y": y,
            "mode": "lines",
            "line": self._stroke(mark) | {"simplify": False},
        } | self._hover()

    def _curves(self, mark: LineMark | ShapeMark) -> Iterator[Json]:
        x, y = _columns(mark["x"], mark["y"])
        if not (fill := self._fill(mark)):
            yield self._line(mark, _joined(x), _joined(y))
            return
        # Shapes that overlap add up their shades only if they are separate traces.
        filled = {"fill": "toself", "fillcolor": self._colour(mark, fill), "hoveron": "points"}
        for across, up in zip(np.atleast_2d(x), np.atleast_2d(y), strict=True):
            yield self._line(mark, across, up) | filled

    def _band(self, mark: BandMark) -> Iterator[Json]:
        x, y, y2 = _columns(mark["x"], mark["y"], mark["y2"])
        if (known := np.isfinite(x + y + y2)).any():
            x, y, y2 = x[known], y[known], y2[known]
        other_edge = self._line(mark, x, y2)
        other_edge["line"]["width"] = 0
        yield other_edge | {"showlegend": False}
        yield self._line(mark, x, y) | {"fill": "tonexty", "fillcolor": self._colour(mark, self._fill(mark))}

    def _segments(self, mark: SegmentsMark) -> Iterator[Json]:
        x, y, x2, y2 = _columns(mark["x"], mark["y"], mark["x2"], mark["y2"])
        yield self._line(mark, _joined(np.column_stack([x, x2])), _joined(np.column_stack([y, y2])))
        if mark["arrows"]:
            across, up = self._steps(x, y, x2, y2)
            size = np.nan_to_num(np.minimum(10, np.hypot(across, up)))
            yield self._arrowheads(mark, x2, y2, across, up, size) | {"hoverinfo": "skip"}

    def _steps(self, x: Floats, y: Floats, x2: Floats, y2: Floats) -> tuple[Floats, Floats]:
        """In pixels, rightwards and upwards."""
        across, up = self.panel.x, self.panel.y
        return across.pixels(x2) - across.pixels(x), up.pixels(y2) - up.pixels(y)

    def _arrowheads(self, mark: Mark, x: Floats, y: Floats, across: Floats, up: Floats, size: Values) -> Json:
        angle = np.nan_to_num(np.degrees(np.arctan2(across, up))).round(1)
        marker = {"symbol": "arrow", "angle": angle, "size": size, "color": self._colour(mark)}
        return {"x": x, "y": y, "mode": "markers", "marker": marker | {"opacity": 1, "line": {"width": 0}}}

    def _boxes(self, mark: BarsMark | SquaresMark, x: Floats, y: Floats, x2: Floats, y2: Floats) -> Json:
        known = np.isfinite(x + y + x2 + y2)
        x, y, x2, y2 = x[known], y[known], x2[known], y2[known]
        stroke = {name: value for name, value in self._stroke(mark).items() if name != "dash"}
        if not stroke["width"] and (np.abs(self._steps(x, y, x2, y2)[0]) > 4).all():
            stroke = {"color": self.inks["paper"], "width": 1}
        across = ["customdata[0]"] if mark["kind"] == "squares" else ["customdata[0]", "customdata[2]"]
        hover = self._hover(across, ["customdata[1]", "customdata[3]"])
        return hover | {
            "type": "bar",
            "x": (x + x2) / 2,
            "width": np.abs(x2 - x),
            "base": y,
            "y": y2 - y,
            "customdata": np.column_stack([x, y, x2, y2]),
            "marker": {"color": self._colour(mark, self._fill(mark)), "line": stroke},
        }

    def _squares(self, mark: SquaresMark) -> Json:
        x, y, y2 = _columns(mark["x"], mark["y"], mark["y2"])
        scale = self.panel.x
        at, side = scale.pixels(x), np.abs(self._steps(x, y, x, y2)[1])
        # Away from a rising line, unless that would cut the square off.
        leftwards = np.where(y > y2, at >= side, at + side > scale.length)
        return self._boxes(mark, x, y, scale.values(at + np.where(leftwards, -side, side)), y2)

    def _points(self, mark: PointsMark) -> Json:
        x, y = _columns(mark["x"], mark["y"])
        ids, symbol = mark["ids"], mark["symbol"]
        # The rows of one table have one size, however they are split into groups.
        is_row = ids is not None and len(ids) > 0 and ids[0] >= 0
        among = max(self.rows if is_row else len(x), 1)
        usual = 5 if symbol == "diamond" and not is_row else min(max(10 / among**0.24, 2), 5)
        radius = 4.5 if symbol == "tick" else usual if mark["size"] is None else mark["size"]
        is_open = symbol in ("ring", "tick")
        marker = {
            "symbol": _SYMBOLS.get(symbol, symbol),
            "size": (_DIAMETERS.get(symbol, 2) * np.nan_to_num(np.asarray(radius, dtype=float)))
            .round(2)
            .tolist(),
            "color": self._colour(
                mark, 1 if symbol == "ring" else self._fill(mark) * (0.75 if among > _CROWD else 1)
            ),
            "opacity": 1,
            "line": {"width": (mark.get("width") or (2 if symbol == "ring" else 1.5)) if is_open else 0},
        }
        trace = {"x": x, "y": y, "mode": "markers", "marker": marker, "cliponaxis": False}
        if is_row and ids is not None and self.chart.inspectable:
            return trace | {"customdata": ids + 1} | self._hover(first="<br>Row %{customdata}")
        return trace | self._hover()

    def _beyond(self, mark: PointsMark) -> Json | None:
        """The points themselves stay in their own trace, where zooming out finds them."""
        if not (outside := is_beyond(self.chart, mark)).any():
            return None
        x, y = (values[outside] for values in _columns(mark["x"], mark["y"]))
        across, up = self.chart.x, self.chart.y
        edge = x.clip(across.low, across.high), y.clip(up.low, up.high)
        hover = self._hover(["customdata[0]"], ["customdata[1]"])
        arrows = self._arrowheads(mark, *edge, *self._steps(*edge, x, y), 12)
        arrows["marker"]["symbol"] = "triangle-up"
        return arrows | hover | {"cliponaxis": False, "name": BEYOND, "customdata": np.column_stack([x, y])}

    def _contours(self, surface: Contours) -> Json:
        """Its heights may be rescaled for even spacing, so pointing at it gives only the place."""
        ink, paper = self.inks[surface["ink"]], self.inks["paper"]
        return self._hover() | {
            "type": "contour",
            "name": escaped(self.chart.title),
            "x": surface["x"],
            "y": surface["y"],
            "z": surface["z"],
            "colorscale": [[0, mixed(ink, paper, 0.4)], [1, paper]],
            "line": {"color": tinted(ink, 0.6), "width": 1},
            "ncontours": 12,
            "showscale": False,
        }
