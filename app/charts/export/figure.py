"""Assembles a figure: each chart's axes, traces, legend and texts, and the caption under them."""

from dataclasses import dataclass, field

from whysquared.charts.chart import Chart
from whysquared.charts.export.axes import Json
from whysquared.charts.export.inks import Inks, Theme, inks_of, tinted
from whysquared.charts.export.labels import labels_of
from whysquared.charts.export.legends import Entry
from whysquared.charts.export.sheet import (
    MARGIN,
    SMALL_EMS,
    TITLE_EMS,
    Panel,
    Shape,
    Sheet,
    letters,
    sheet_of,
)
from whysquared.charts.export.text import FONT, LINE_HEIGHT, escaped
from whysquared.charts.export.traces import TraceBuilder
from whysquared.charts.picture import Picture
from whysquared.errors import InputError
from whysquared.stats import quietly


@dataclass
class PlotlyFigure:
    """What `plotly.graph_objects.Figure` and `Plotly.newPlot` take."""

    data: list[Json] = field(default_factory=list)
    layout: Json = field(default_factory=dict)


def _numbered(name: str, index: int) -> str:
    """Such as "xaxis" and then "xaxis2"."""
    return f"{name}{index + 1}" if index else name


class _Builder:
    def __init__(self, sheet: Sheet, inks: Inks) -> None:
        self.sheet, self.inks, self.paper, self.em = sheet, inks, sheet.plots, sheet.em
        self.legends = 0
        self.groups: dict[Entry, Json] = {}
        """What ties a trace to its entry, so that a click there hides the whole mark."""
        paper = self.paper
        margin = {
            "l": paper.left,
            "t": paper.top,
            "r": sheet.width - paper.right,
            "b": sheet.height - paper.bottom,
        }
        layout = {
            "template": {"layout": {}},
            "width": sheet.width,
            "height": sheet.height,
            "margin": margin | {"autoexpand": False},
            "font": {"family": FONT, "size": sheet.em, "color": inks["text"]},
            "paper_bgcolor": inks["paper"],
            "plot_bgcolor": inks["paper"],
            "separators": ".",  # As on the page. Plotly's commas would give 2,000.5 and then 2001.
            "barmode": "overlay",
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": inks["card"], "font": {"family": FONT, "color": inks["text"]}},
            "showlegend": True,
            "annotations": [],
        }
        self.figure = PlotlyFigure([], layout)

    def _across(self, pixel: float) -> float:
        return (pixel - self.paper.left) / self.paper.width

    def _up(self, pixel: float) -> float:
        return (self.paper.bottom - pixel) / self.paper.height

    def _annotate(self, annotation: Json) -> None:
        self.figure.layout["annotations"].append(
            {"showarrow": False, "borderpad": 0, "borderwidth": 0} | annotation
        )

    def _write(self, lines: list[str], left: float, top: float, font: Json) -> None:
        """Text in a margin. It hangs from the nearest edge of the plots, to survive a change of size."""
        paper = self.paper
        x, y = max(left, paper.left), min(max(top, paper.top), paper.bottom)
        place = {"x": self._across(x), "y": self._up(y), "xshift": left - x, "yshift": y - top}
        anchors = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top", "align": "left"}
        self._annotate({"text": escaped(*lines), "font": font} | place | anchors)

    def add_caption(self) -> None:
        if (sheet := self.sheet).caption:
            font = {"size": SMALL_EMS * self.em, "color": self.inks["soft"]}
            self._write(sheet.caption, MARGIN, sheet.height - MARGIN - sheet.caption_height + 4, font)

    def add_panel(self, index: int, panel: Panel) -> None:
        plot, layout = panel.plot, self.figure.layout
        x, y = _numbered("x", index), _numbered("y", index)
        across = {"anchor": y, "domain": [self._across(plot.left), self._across(plot.right)]}
        up = {"anchor": x, "domain": [self._up(plot.bottom), self._up(plot.top)]}
        layout[_numbered("xaxis", index)] = panel.x.layout(self.em, self.inks, upright=False) | across
        layout[_numbered("yaxis", index)] = panel.y.layout(self.em, self.inks, upright=True) | up
        self._add_title(panel)
        listed, traces = self._add_legend(panel), []
        for entry, trace in TraceBuilder(panel, self.inks).traces():
            group = self.groups.get(entry, {})
            listing = {} if "showlegend" in trace else listed.pop(entry, {"showlegend": False})
            traces.append(trace | group | listing | {"xaxis": x, "yaxis": y})
        self.figure.data += traces
        for label in labels_of(panel, traces, 0.94 * self.em, self.inks):
            self._annotate(label | {"xref": x, "yref": y})

    def _add_title(self, panel: Panel) -> None:
        font = {"size": TITLE_EMS * self.em, "weight": "bold"}
        if len(self.sheet.panels) > 1:
            self._write(panel.title, panel.plot.left, panel.cell.top, font)
            return
        # The title of a single chart is the figure's own, which is where a notebook's user will change it.
        top = 1 - (panel.cell.top + 0.25 * self.em) / self.sheet.height
        place = {"xref": "paper", "x": 0, "xanchor": "left", "y": top, "yanchor": "top"}
        self.figure.layout["title"] = {"text": escaped(*panel.title), "font": font} | place

    def _add_legend(self, panel: Panel) -> dict[Entry, Json]:
        """Returns what lists a trace under each entry.

        Plotly wraps a legend at the width of the whole figure, or at half of it between two plots. So each
        row is a legend of its own, and between two plots so is each entry.
        """
        listed: dict[Entry, Json] = {}
        size = SMALL_EMS * self.em
        top = panel.cell.top + len(panel.title) * LINE_HEIGHT * TITLE_EMS * self.em
        for row in panel.legend:
            for entry, start in row.starts.items():
                if not start or top > self.paper.top - row.height(size):
                    name = self._new_legend(panel.plot.left + start - 5, top + row.height(size) / 2 + 1, size)
                label = escaped(*row.labels[entry])
                listed[entry] = {"showlegend": True, "name": label, "legendrank": len(listed)}
                self.groups[entry] = {"legend": name, "legendgroup": escaped(" ".join(entry))}
            top += row.height(size)
        return listed

    def _new_legend(self, left: float, middle: float, size: float) -> str:
        name = _numbered("legend", self.legends)
        self.legends += 1
        self.figure.layout[name] = {
            "orientation": "h",
            "x": self._across(left),
            "xanchor": "left",
            "y": self._up(middle),
            "yanchor": "middle",
            "font": {"size": size},
            "bgcolor": tinted(self.inks["paper"], 0),
            "traceorder": "normal",
        }
        return name


def _summaries(charts: list[Chart]) -> list[str]:
    """Charts with the same summary share it."""
    sharing: dict[str, list[str]] = {}
    for letter, chart in zip(letters(len(charts)), charts, strict=True):
        sharing.setdefault(chart.summary, []).append(letter)
    return [f"{', '.join(marks)} {summary}" for summary, marks in sharing.items() if summary]


@quietly()
def figure_of(
    picture: Picture,
    chart: str | None = None,
    shape: Shape = "wide",
    theme: Theme = "light",
    caption: bool = True,
    credit: str = "",
) -> PlotlyFigure:
    """All the charts, or the one named. The `credit` for the data is shown even with no caption."""
    charts = [each for each in picture.charts if chart in (None, each.name)]
    if not charts:
        raise InputError("chart", "this scene has no chart with this name")
    lines = [*_summaries(charts), *picture.caption] if caption else []
    lines[-1:] = [" ".join([*lines[-1:], credit])]
    builder = _Builder(sheet_of(charts, picture.layout, lines, shape), inks_of(theme))
    for index, panel in enumerate(builder.sheet.panels):
        builder.add_panel(index, panel)
    builder.add_caption()
    return builder.figure
