"""Turns a scene's data and edits into arrays."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whysquared.datasets import DATASETS
from whysquared.errors import InputError
from whysquared.scene.data import BuiltIn, Edits, Simulated, Table, TextColumn, Variables
from whysquared.scene.scene import Scene
from whysquared.stats import simulate
from whysquared.stats.arrays import Floats, Indices

MAX_DRAWN_GROUPS = 20
"""A legend cannot tell more groups apart."""

_YES = re.compile(r"yes|y|true|t|pass(ed)?|success|won|win|present")
_NO = re.compile(r"no|n|false|f|fail(ed|ure)?|none|(not?|non)\b.*")


@dataclass(frozen=True)
class Points:
    """Complete rows. `ids` are row numbers from 0; points that the user added count down from −1.

    `weights` holds the column as the user gave it, which may be of error bars.
    If y is a column of text, `y_labels` are the words that became 0 and 1.
    """

    x: Floats
    y: Floats
    ids: Indices
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    groups: NDArray[np.str_] | None = None
    weights: Floats | None = None
    y_labels: tuple[str, str] | None = None

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | Indices) -> "Points":
        groups = None if self.groups is None else self.groups[rows]
        weights = None if self.weights is None else self.weights[rows]
        x, y, ids = self.x[rows], self.y[rows], self.ids[rows]
        return Points(x, y, ids, self.x_names, self.y_name, groups, weights, self.y_labels)


def points_of(scene: Scene) -> Points:
    """The points on screen. Added points come last."""
    return edited(unedited(scene.data, scene.variables), scene.edits)


def unedited(data: Simulated | BuiltIn | Table, variables: Variables) -> Points:
    if isinstance(data, Simulated):
        return _simulated(data)
    columns = columns_of(data)
    numeric = [name for name, values in columns.items() if values.dtype == float]
    if not numeric:
        raise InputError("data.columns", "the table has no column of numbers")
    x_names, y_name = variables.x or (numeric[0],), variables.y or numeric[-1]
    measured = {*x_names, y_name, variables.weights} - {None}
    if not {*measured, variables.group} - {None} <= columns.keys():
        raise InputError("variables", "a chosen column is not in the data")
    if not {*x_names, variables.weights} - {None} <= set(numeric):
        raise InputError(
            "variables", "a column of text can be used only for the groups, or as a y of two values"
        )
    y, y_labels = (columns[y_name], None) if y_name in numeric else _zeros_and_ones(columns[y_name])
    x = np.array([columns[name] for name in x_names])
    groups = None if variables.group is None else _labels(columns[variables.group])
    weights = None if variables.weights is None else columns[variables.weights]
    rows = np.arange(x.shape[1])
    missing = np.logical_or.reduce(
        [np.isnan(y), *(np.isnan(columns[name]) for name in numeric if name in measured)]
    )
    points = Points(x.T if len(x) > 1 else x[0], y, rows, x_names, y_name, groups, weights, y_labels)
    return points[~missing if groups is None else ~missing & (groups != "")]


def _zeros_and_ones(column: NDArray[Any]) -> tuple[Floats, tuple[str, str]]:
    """A word for yes is 1 and a word for no is 0. Otherwise the later word in the alphabet is 1."""
    cells = column.tolist()
    spellings = {cell.lower(): cell for cell in sorted(set(cells) - {""})}
    if len(spellings) != 2:
        cause = (
            f"a column of text can be y only if it has two different values, and this has {len(spellings):,}"
        )
        raise InputError("variables.y", cause)
    zero, one = sorted(
        spellings, key=lambda word: (bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word)), word)
    )
    y = np.array([cell.lower() == one if cell else np.nan for cell in cells], dtype=float)
    return y, (spellings[zero], spellings[one])


def _labels(column: NDArray[Any]) -> NDArray[np.str_]:
    """Each row's group as text, which is empty where the cell is."""
    is_known = ~np.isnan(column) if column.dtype == float else column != ""
    values = set(column[is_known].tolist())
    if len(values) > MAX_DRAWN_GROUPS:
        cause = (
            f"the column of groups has {len(values):,} different values, and the limit is {MAX_DRAWN_GROUPS}"
        )
        raise InputError("variables.group", cause)
    names = {value: repr(value).removesuffix(".0") if isinstance(value, float) else value for value in values}
    return np.array([names.get(cell, "") for cell in column.tolist()], dtype=str)


def columns_of(data: BuiltIn | Table) -> dict[str, NDArray[Any]]:
    """Numbers as floats, with NaN in an empty cell, and text as Python strings."""
    if isinstance(data, BuiltIn):
        return DATASETS[data.name].columns
    columns = {
        column.name: np.array([(cell or "").strip() for cell in column.values], dtype=object)
        if isinstance(column, TextColumn)
        else np.array(column.values, dtype=float)
        for column in data.columns
    }
    if len(columns) < len(data.columns):
        raise InputError("data.columns", "two columns have the same name")
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError("data.columns", "the columns are not all the same length")
    return columns


@lru_cache(maxsize=16)
def _simulated(data: Simulated) -> Points:
    line = (data.intercept, data.slope)
    sample = simulate(n=data.n, seed=data.seed, sigma=data.sigma, shape=data.shape, coefficients=line)
    sample.x.flags.writeable = sample.y.flags.writeable = False
    return Points(sample.x, sample.y, np.arange(data.n))


def edited(points: Points, edits: Edits) -> Points:
    if (edits.moved or edits.added) and points.x.ndim > 1:
        raise InputError("edits", "points can be moved or added only when there is one predictor")
    if edits.added and not (points.groups is None and points.weights is None):
        raise InputError("edits", "an added point has no group and no weight; add a row to the table instead")
    if edits.moved:
        x, y = points.x.copy(), points.y.copy()
        for row, place in edits.moved.items():
            index = points.ids.searchsorted(row)
            if index < len(points) and points.ids[index] == row:
                x[index], y[index] = place
        points = replace(points, x=x, y=y)
    if edits.removed:
        points = points[~np.isin(points.ids, edits.removed)]
    if edits.added:
        x, y = np.array(edits.added).T
        ids = np.concatenate([points.ids, -1 - np.arange(len(x))])
        points = replace(points, x=np.concatenate([points.x, x]), y=np.concatenate([points.y, y]), ids=ids)
    return points
