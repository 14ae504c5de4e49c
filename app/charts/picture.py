"""Everything that a figure shows for one scene: charts, live numbers, tables and notices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from whysquared.charts.chart import Axis, Chart
from whysquared.stats import format_number

Layout = Literal["row", "column", "hero", "banner", "grid"]
Held = Mapping[str, tuple[float, float, float, float]]
"""The axes (x low, x high, y low, y high) of each chart, which must not move during a drag."""


@dataclass
class Slider:
    """Ends, and the value to show when the scene has none, for a slider that depends on the data."""

    low: float
    high: float
    value: float | None = None


@dataclass
class TextRow:
    cells: Sequence[str]
    ink: str | None = None
    strong: bool = False


@dataclass
class TextTable:
    head: Sequence[str]
    rows: Sequence[TextRow]


@dataclass
class Picture:
    """Made for the product's own pages: unlike the scene, its shape may change between releases."""

    layout: Layout = "row"
    """`hero` makes the first chart large with the rest beside it; `banner` puts the rest under it."""
    charts: list[Chart] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    """Text for the page's `live` slots, by name."""
    sliders: dict[str, Slider] = field(default_factory=dict)
    """By scene path."""
    tables: dict[str, TextTable] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    _held: SkipJsonSchema[Held] = field(default_factory=dict)
    _for_export: SkipJsonSchema[bool] = False
    _caption: SkipJsonSchema[list[str]] = field(default_factory=list)

    @property
    def mid_drag(self) -> bool:
        """If so, another picture will be asked for when the user lets go."""
        return bool(self._held)

    @property
    def for_export(self) -> bool:
        """If so, the charts will be seen without the page, and must name everything that they show."""
        return self._for_export

    @property
    def caption(self) -> list[str]:
        """Lines of plain text to put under an exported figure, after its charts' summaries."""
        return self._caption

    def chart(self, name: str, title: str, x: Axis, y: Axis) -> Chart:
        """Add a chart. Draw curves across the axes that it returns: they may be the held ones."""
        if name in self._held:
            x_low, x_high, y_low, y_high = self._held[name]
            x, y = _held_at(x, x_low, x_high), _held_at(y, y_low, y_high)
        self.charts.append(Chart(name, title, x, y, _for_export=self._for_export))
        return self.charts[-1]

    def say(self, digits: int = 4, /, **values: float | str | None) -> None:
        """Fill live slots. Numbers get `digits` significant digits; an undefined one is a dash."""
        for name, value in values.items():
            self.values[name] = value if isinstance(value, str) else number(value, digits)

    def note(self, messages: Iterable[str]) -> None:
        self.notices.extend(message for message in messages if message not in self.notices)


def number(value: float | None, digits: int = 4) -> str:
    return "–" if value is None or value != value else format_number(value, digits)


def _held_at(axis: Axis, low: float, high: float) -> Axis:
    usable = low < high and (low > 0 or axis.kind != "log")
    return Axis(axis.title, low, high, axis.kind, axis.ticks) if usable else axis
