"""The lab's rows as a table to edit and as a CSV file."""

import csv
import io
from typing import Any

import numpy as np

from whysquared.lab.analysis import Analysis
from whysquared.scene import Column, Scene, Simulated, Table, TextColumn
from whysquared.scene.points import columns_of, unedited
from whysquared.stats import Floats, quietly

CSV_NAME = "lab-rows.csv"
FIRST_PREDICTOR = 2
"""The CSV's columns are the row number, whether it is used, the predictors, y, and any weights and group."""


def _of_one_kind(cells: list[Any], labels: tuple[str, str]) -> list[Any]:
    """A y of two words, in which edited cells are numbers. It keeps its words if those numbers are 0 or 1."""
    if all(cell in (0, 1) for cell in cells if isinstance(cell, float)):
        return [labels[int(cell)] if isinstance(cell, float) else cell for cell in cells]
    return [float(cell.lower() == labels[1].lower()) if isinstance(cell, str) else cell for cell in cells]


def as_table(scene: Scene) -> Table:
    """Turns any data into a table, with moved and added points written in. Rows keep their numbers."""
    points = unedited(scene.data, scene.variables)
    columns = {"x": points.x, "y": points.y} if isinstance(scene.data, Simulated) else columns_of(scene.data)
    cells = {
        name: [None if value != value or value == "" else value for value in values.tolist()]
        for name, values in columns.items()
    }
    if points.x.ndim == 1:
        x, y, complete = points.x_names[0], points.y_name, set(points.ids.tolist())
        for row in scene.edits.moved.keys() & complete:
            cells[x][row], cells[y][row] = scene.edits.moved[row]
        for place in scene.edits.added:
            for name, values in cells.items():
                values.append(dict(zip((x, y), place, strict=True)).get(name))
        if points.y_labels:
            cells[y] = _of_one_kind(cells[y], points.y_labels)
    return Table.model_construct(
        columns=[
            Column.model_construct(name=name, values=values)
            if columns[name].dtype == float or any(isinstance(value, float) for value in values)
            else TextColumn.model_construct(name=name, kind="text", values=values)
            for name, values in cells.items()
        ]
    )


def escape_formulas(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some split cells at semicolons too."""
    parts = " ".join(name.split()).split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts
    )


def _cells(values: Floats) -> list[object]:
    cells: list[object] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return cells


@quietly()
def as_csv(analysis: Analysis) -> str:
    """Every complete row, with each model's fitted value and residual in the units of y."""
    points, variables = analysis.rows.all_points, analysis.rows.variables
    numbers = np.where(points.ids >= 0, points.ids + 1, points.ids)
    used = np.zeros(len(points), dtype=int)
    used[analysis.rows.is_used] = 1
    columns = [(name, _cells(x)) for name, x in zip(points.x_names, np.atleast_2d(points.x.T), strict=True)]
    y_name = f"{points.y_name} (1 = {points.y_labels[1]})" if points.y_labels else points.y_name
    columns.append((y_name, _cells(points.y)))
    if points.weights is not None:
        columns.append((variables.weights or "", _cells(points.weights)))
    if points.groups is not None:
        labels = {label: escape_formulas(label) for label in analysis.rows.group_labels}
        columns.append((variables.group or "", [labels[label] for label in points.groups.tolist()]))
    for letter, fitted in analysis.fits.items():
        predicted = fitted.predicted(points.x, points.groups)
        columns += [
            (f"fitted {letter}", _cells(predicted)),
            (f"residual {letter}", _cells(points.y - predicted)),
        ]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerow(
        ["row", "used", *(escape_formulas(name) for name, _ in columns)]
    )
    csv.writer(text).writerows(
        zip(numbers.tolist(), used.tolist(), *(cells for _, cells in columns), strict=True)
    )
    return text.getvalue()
