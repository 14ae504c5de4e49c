"""Shares out a figure's area between its charts, their titles and legends, and the caption."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Literal, NamedTuple

from whysquared.charts.chart import Chart
from whysquared.charts.export import axes, legends
from whysquared.charts.export.axes import Scale
from whysquared.charts.export.text import LINE_HEIGHT, balanced, wrapped
from whysquared.charts.picture import Layout

Shape = Literal["wide", "square"]
SIZES: dict[Shape, tuple[int, int]] = {"wide": (1024, 576), "square": (768, 768)}
TITLE_EMS = 1.1
SMALL_EMS = 0.88
"""The size of legends and of the caption."""
MARGIN = 18

_LEAST_EM = 7
_COMFORTABLE_EM = 13
_STACKED: dict[Layout, Layout] = {"hero": "banner", "row": "banner"}
_SIDE_BY_SIDE: dict[Layout, Layout] = {"banner": "hero", "column": "row"}


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass
class Panel:
    """A chart in its place. Boxes are in pixels from the figure's top left corner."""

    chart: Chart
    cell: Box
    plot: Box
    title: list[str]
    legend: list[legends.Row]

    @property
    def x(self) -> Scale:
        return Scale(self.chart.x, self.plot.width)

    @property
    def y(self) -> Scale:
        return Scale(self.chart.y, self.plot.height)


@dataclass
class Sheet:
    width: int
    height: int
    em: float
    panels: list[Panel]
    caption: list[str]

    @property
    def plots(self) -> Box:
        """The box round every chart's marks, which Plotly calls the paper."""
        left, top, right, bottom = zip(*(panel.plot for panel in self.panels), strict=True)
        return Box(min(left), min(top), max(right), max(bottom))

    @property
    def caption_height(self) -> float:
        return len(self.caption) * LINE_HEIGHT * SMALL_EMS * self.em

    @property
    def is_roomy(self) -> bool:
        """Whether the marks have enough of their cells. Text that is already small may take more."""
        most_caption, least_share = (0.16, 0.56) if self.em > _COMFORTABLE_EM else (0.3, 0.42)
        shares = (min(p.plot.width / p.cell.width, p.plot.height / p.cell.height) for p in self.panels)
        return self.caption_height <= most_caption * self.height and min(shares) >= least_share


def letters(count: int) -> list[str]:
    """With several charts, "(a)" and "(b)" tie each one's title to its part of the caption."""
    return [f"({letter})" for letter in ascii_lowercase[:count]] if count > 1 else [""]


def _arranged(layout: Layout, charts: Sequence[Chart], shape: Shape) -> Layout:
    """A square stacks its charts. A wide figure stacks only those that are compared along one x axis."""
    if shape == "square":
        return "column" if layout == "row" and len(charts) < 3 else _STACKED.get(layout, layout)
    shares_x = len({(chart.x.low, chart.x.high) for chart in charts}) == 1
    return layout if shares_x or len(charts) > 3 else _SIDE_BY_SIDE.get(layout, layout)


def _cells(layout: Layout, count: int) -> list[Box]:
    """In shares of the whole."""
    if count == 1 or layout == "row":
        return [Box(at / count, 0, (at + 1) / count, 1) for at in range(count)]
    if layout == "column":
        return [Box(0, at / count, 1, (at + 1) / count) for at in range(count)]
    if layout == "grid":
        rows = (count + 1) // 2
        return [
            Box(at % 2 / 2, at // 2 / rows, at % 2 / 2 + 0.5, (at // 2 + 1) / rows) for at in range(count)
        ]
    rest, split = count - 1, 0.58
    if layout == "hero":
        return [Box(0, 0, split, 1), *(Box(split, at / rest, 1, (at + 1) / rest) for at in range(rest))]
    return [Box(0, 0, 1, split), *(Box(at / rest, split, (at + 1) / rest, 1) for at in range(rest))]


def _placed(share: Box, area: Box, gap: float) -> Box:
    across, down = area.width + gap, area.height + gap
    left, top = area.left + share.left * across, area.top + share.top * down
    return Box(left, top, area.left + share.right * across - gap, area.top + share.bottom * down - gap)


def _aligned(edges: list[float], depths: list[float]) -> list[float]:
    """Charts whose cells share an edge get the same margin there, so that their axes line up."""
    return [max(d for other, d in zip(edges, depths, strict=True) if other == edge) for edge in edges]


def _panels(panels: list[Panel], em: float) -> list[Panel]:
    """Fits the margins to the text, wrapped to the plots as they are now."""
    charts, cells = [panel.chart for panel in panels], [panel.cell for panel in panels]
    left, top, right, bottom = map(list, zip(*cells, strict=True))
    lefts = _aligned(left, [axes.depth_of(p.chart.y, p.plot.height, em, upright=True) for p in panels])
    rights = _aligned(right, [axes.label_width(chart.x, em) / 2 for chart in charts])
    widths = [max(cell.width - a - b, em) for cell, a, b in zip(cells, lefts, rights, strict=True)]
    names = [f"{letter} {chart.title}" for letter, chart in zip(letters(len(charts)), charts, strict=True)]
    titles, rows, tops, bottoms = [], [], [], []
    for chart, name, entries, width in zip(charts, names, legends.entries_of(charts), widths, strict=True):
        titles.append(balanced(name, width, TITLE_EMS * em, bold=True))
        rows.append(legends.rows_of(entries, width, SMALL_EMS * em, is_cramped=em == _LEAST_EM))
        legend = sum(row.height(SMALL_EMS * em) for row in rows[-1])
        tops.append(len(titles[-1]) * LINE_HEIGHT * TITLE_EMS * em + legend + 0.7 * em)
        bottoms.append(axes.depth_of(chart.x, width, em, upright=False))
    tops, bottoms = _aligned(top, tops), _aligned(bottom, bottoms)
    plots = []
    for cell, margin, width, head, foot in zip(cells, lefts, widths, tops, bottoms, strict=True):
        start, end = cell.left + margin, cell.bottom - foot
        plots.append(Box(*map(round, (start, min(cell.top + head, end - em), start + width, end))))
    return list(map(Panel, charts, cells, plots, titles, rows))


def _paragraph(text: str, room: float, size: float) -> list[str]:
    """Very long names cost it its middle, because its end says which rows were edited or not drawn."""
    lines = wrapped(text, room, size)
    return lines if len(lines) <= 6 else [*wrapped(text, room, size, most=4), *lines[-2:]]


def _sheet(charts: Sequence[Chart], layout: Layout, caption: Sequence[str], shape: Shape, em: float) -> Sheet:
    width, height = SIZES[shape]
    lines = [line for text in caption for line in _paragraph(text, width - 2 * MARGIN, SMALL_EMS * em)]
    sheet = Sheet(width, height, em, [], lines)
    foot = min(sheet.caption_height + 0.6 * em, height / 2) if lines else 0
    area = Box(MARGIN, MARGIN, width - MARGIN, height - MARGIN - foot)
    cells = [
        _placed(share, area, 1.1 * em) for share in _cells(_arranged(layout, charts, shape), len(charts))
    ]
    sheet.panels = [Panel(chart, cell, cell, [], []) for chart, cell in zip(charts, cells, strict=True)]
    # A wrapped title of the y axis narrows the plot, and a wrapped legend then shortens that axis.
    for _ in range(3):
        sheet.panels = _panels(sheet.panels, em)
    return sheet


def sheet_of(charts: Sequence[Chart], layout: Layout, caption: Sequence[str], shape: Shape) -> Sheet:
    """With the largest text that leaves the charts enough room."""
    largest = {1: 17, 2: 16}.get(len(charts), 14)
    for em in range(largest, _LEAST_EM - 1, -1):
        if (sheet := _sheet(charts, layout, caption, shape, em)).is_roomy:
            break
    return sheet
