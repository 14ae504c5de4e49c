"""Turns a scene's data and edits into arrays."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from whysquared.datasets import DATASETS
from whysquared.errors import InputError
from whysquared.scene.data import BuiltIn, Edits, Simulated, Table, Variables
from whysquared.scene.scene import Scene
from whysquared.stats import simulate
from whysquared.stats.arrays import Floats, Indices


@dataclass(frozen=True)
class Points:
    """Complete rows. `ids` are row numbers from 0; points that the user added count down from −1."""

    x: Floats
    y: Floats
    ids: Indices
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | Indices) -> "Points":
        return Points(self.x[rows], self.y[rows], self.ids[rows], self.x_names, self.y_name)


def points_of(scene: Scene) -> Points:
    """The points on screen. Added points come last."""
    return edited(unedited(scene.data, scene.variables), scene.edits)


def unedited(data: Simulated | BuiltIn | Table, variables: Variables) -> Points:
    if isinstance(data, Simulated):
        return _simulated(data)
    columns = columns_of(data)
    names = list(columns)
    x_names, y_name = variables.x or (names[0],), variables.y or names[-1]
    if not {*x_names, y_name} <= columns.keys():
        raise InputError("variables", "a chosen column is not in the data")
    x, y = np.array([columns[name] for name in x_names]), columns[y_name]
    rows = np.flatnonzero(~(np.isnan(x).any(axis=0) | np.isnan(y)))
    return Points(x.T[rows] if len(x) > 1 else x[0][rows], y[rows], rows, x_names, y_name)


def columns_of(data: BuiltIn | Table) -> dict[str, Floats]:
    if isinstance(data, BuiltIn):
        return DATASETS[data.name].columns
    columns = {column.name: np.array(column.values, dtype=float) for column in data.columns}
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
    if edits.moved:
        x, y = points.x.copy(), points.y.copy()
        for row, place in edits.moved.items():
            index = points.ids.searchsorted(row)
            if index < len(points) and points.ids[index] == row:
                x[index], y[index] = place
        points = Points(x, y, points.ids, points.x_names, points.y_name)
    if edits.removed:
        points = points[~np.isin(points.ids, edits.removed)]
    if edits.added:
        x, y = np.array(edits.added).T
        ids = np.concatenate([points.ids, -1 - np.arange(len(x))])
        points = replace(points, x=np.concatenate([points.x, x]), y=np.concatenate([points.y, y]), ids=ids)
    return points
