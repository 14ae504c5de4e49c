"""What a data frame knows beyond its numbers: the names of its columns, and its index.

Only attributes are looked at, so pandas is never imported, and other libraries' frames work too.
"""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from whysquared.errors import InputError


def column_names(values: object) -> tuple[str, ...]:
    """Of a DataFrame's columns, or of one Series. Columns that are only numbered have no names."""
    names = tuple(values.columns) if hasattr(values, "columns") else (getattr(values, "name", None),)
    return names if all(isinstance(name, str) and name for name in names) else ()


def numbered(count: int) -> tuple[str, ...]:
    """The names of predictors that have none of their own."""
    return ("x",) if count == 1 else tuple(f"x{index + 1}" for index in range(count))


def by_name(x: ArrayLike, names: tuple[str, ...], field: str = "x") -> ArrayLike:
    """The columns of a DataFrame that have these names, in this order. Anything else is left as it is."""
    if not hasattr(x, "columns") or len(set(names)) < len(names):
        return x
    frame: Any = x
    missing = [name for name in names if name not in frame.columns]
    if len(missing) == len(names):
        return x
    if missing:
        raise InputError(field, f'has no column "{missing[0]}", which the fit was made with')
    chosen: ArrayLike = frame[list(names)]
    return chosen


def indexes_differ(*columns: object) -> bool:
    """Whether pairing the rows by position could differ from pairing them by their index."""
    indexes: list[Any] = [getattr(column, "index", None) for column in columns]
    indexes = [index for index in indexes if hasattr(index, "equals")]
    return not all(indexes[0].equals(other) for other in indexes[1:])


@dataclass(frozen=True)
class Names:
    """What the variables are called in summaries, plots and links."""

    x: tuple[str, ...] = ("x",)
    y: str = "y"
    weights: str = "weight"
    groups: str = "group"

    @classmethod
    def of(cls, x: object, y: object, weights: object, groups: object, predictors: int) -> "Names":
        others = {"y": y, "weights": weights, "groups": groups}
        named = {role: names[0] for role, values in others.items() if (names := column_names(values))}
        return cls(column_names(x) or numbered(predictors), **named)

    def select(self, x: ArrayLike) -> ArrayLike:
        """New x, with a DataFrame's columns put in the order of the fit's."""
        return by_name(x, self.x)
