"""The kinds of mark, as a page receives them. The methods of `Chart` say what each one draws."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import GetPydanticSchema

# Before Python 3.12, pydantic cannot describe the standard library's TypedDict.
from typing_extensions import TypedDict

from whysquared.stats.arrays import Floats, Indices


def _sent_as(json_type: Any) -> GetPydanticSchema:
    """Gives the API's schema the JSON form of a numpy array, in which NaN is null."""
    return GetPydanticSchema(lambda _, handler: handler(json_type))


Values = Floats | Sequence[float] | float
"""A single number stands for that number at every mark."""
Anchor = Literal["start", "middle", "end"]
Dash = Literal["dash", "dot", "dashdot", "longdash"] | None
Symbol = Literal["dot", "ring", "diamond", "tick", "square", "triangle", "cross", "plus", "wedge", "star"]

_Row = list[float | None]
Vector = Annotated[Floats, _sent_as(list[float])]
_Coordinates = Annotated[Values, _sent_as(_Row | float | None)]
_Curves = Annotated[Values, _sent_as(list[_Row] | _Row | float | None)]


class Style(TypedDict, total=False):
    ink: str
    """A colour of inks.css, or a family's name. Pointing at a term of that ink highlights the mark."""
    label: str
    """Puts the mark in the legend."""
    width: float
    """Of the stroke, in pixels; 0 for none."""
    dash: Dash
    fill: float
    """Opacity of the inside."""
    opacity: float


class LineMark(Style):
    kind: Literal["line"]
    x: _Curves
    y: _Curves


class ShapeMark(Style):
    kind: Literal["shape"]
    x: _Curves
    y: _Curves


class _Placed(Style):
    x: _Coordinates
    y: _Coordinates


class BandMark(Style):
    kind: Literal["band"]
    x: Annotated[Values, _sent_as(_Row)]
    y: _Coordinates
    y2: _Coordinates


class SegmentsMark(_Placed):
    kind: Literal["segments"]
    x2: _Coordinates
    y2: _Coordinates
    arrows: bool


class BarsMark(_Placed):
    kind: Literal["bars"]
    x2: _Coordinates
    y2: _Coordinates


class SquaresMark(_Placed):
    kind: Literal["squares"]
    y2: _Coordinates


class PointsMark(_Placed):
    kind: Literal["points"]
    ids: Annotated[Indices, _sent_as(list[int])] | None
    size: _Coordinates | None
    symbol: Symbol


class TextMark(Style):
    kind: Literal["text"]
    x: Annotated[float, _sent_as(float | None)]
    y: Annotated[float, _sent_as(float | None)]
    text: str
    anchor: Anchor
    offset: tuple[float, float]


Mark = LineMark | ShapeMark | BandMark | SegmentsMark | BarsMark | SquaresMark | PointsMark | TextMark


class Contours(TypedDict):
    x: Vector
    y: Vector
    z: Annotated[Floats, _sent_as(list[_Row])]
    ink: str
