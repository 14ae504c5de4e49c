"""What the two exported scripts share: the data and the model's columns, as numpy arrays."""

from collections.abc import Iterator

import numpy as np

from whysquared.lab.exports import snippets
from whysquared.lab.exports.rows import CSV_NAME, FIRST_PREDICTOR, escape_formulas
from whysquared.lab.models import FittedModel
from whysquared.scene import ModelSpec, Points
from whysquared.stats import Fit
from whysquared.stats.linear import notices

MAX_INLINE = 2_000
"""Beyond this many numbers, code reads its data from a file."""


def is_inline(points: Points) -> bool:
    return points.x.size + points.y.size <= MAX_INLINE


def header(fitted: FittedModel, imports: list[str], scipy: dict[str, bool]) -> Iterator[str]:
    """`scipy` says which of its modules the script needs, beyond those that the columns need."""
    needs = {"linalg": fitted.candidate.has_shifts} | scipy
    if modules := [name for name, is_needed in needs.items() if is_needed]:
        imports = [*imports, f"from scipy import {', '.join(modules)}"]
    imports = ["import numpy as np", *imports]
    packages = sorted({line.split()[1].partition(".")[0] for line in imports})
    yield f'"""Model {fitted.candidate.letter} of the Why Squared lab.\n'
    yield f'To run it, first install:  python -m pip install {" ".join(packages)}\n"""\n'
    if not is_inline(fitted.points):
        yield "import csv\n"
    yield "\n".join(imports) + "\n"


def data(fitted: FittedModel) -> Iterator[str]:
    points, candidate = fitted.points, fitted.candidate
    columns, terms, weighting = candidate.columns, candidate.terms, candidate.weighting
    given = "error" if weighting == "error_bars" else "w"
    yield f"# x is {', '.join(repr(points.x_names[column]) for column in columns)}; y is {points.y_name!r}"
    if points.y_labels:
        yield "# y is 0 for {!r} and 1 for {!r}".format(*points.y_labels)
    if is_inline(points):
        arrays = {"x": candidate.predictors(points.x), "y": points.y}
        if weighting and points.weights is not None:
            arrays[given] = points.weights
        yield from (f"{name} = np.array({values.tolist()})" for name, values in arrays.items())
        if fitted.fit.groups is not None:
            yield f"group = np.array({fitted.fit.groups.tolist()})"
    else:
        x = [FIRST_PREDICTOR + column for column in columns]
        y = FIRST_PREDICTOR + len(points.x_names)
        yield f'with open("{CSV_NAME}", encoding="utf-8-sig", newline="") as file:'
        yield '    used = [row for row in csv.reader(file) if row[1] == "1"]'
        yield "rows = np.array(used, dtype=object)"
        yield f"x, y = rows[:, {x[0] if len(x) == 1 else x}].astype(float), rows[:, {y}].astype(float)"
        if weighting:
            yield f"{given} = rows[:, {y + 1}].astype(float)"
        if candidate.has_shifts:
            cells = f"rows[:, {y + 1 + (points.weights is not None)}]"
            labels = {escape_formulas(label): label for label in fitted.fit.group_labels}
            yield f"group = np.array([{labels}[cell] for cell in {cells}])"
    yield "n = len(y)"
    if weighting == "error_bars":
        yield "w = (y / error) ** 2  # the error of log y is error / y" if terms.log_y else "w = 1 / error**2"
    elif weighting is None and not candidate.model.noise.is_discrete:
        yield "w = np.ones(n)  # every row has the same weight"
    yield from (f"{name} = np.log({name})" for name, log in (("x", terms.log_x), ("y", terms.log_y)) if log)


def _design(matrix: str, raw: str, degree: int, intercept: bool) -> str:
    """Assigns a model's columns, and the matrix that turns their coefficients into those on screen."""
    if degree > 1:
        times_x = "" if intercept else f"\n{matrix} = {matrix} * x[:, None]  # no intercept"
        return f"{matrix}, {raw} = powers({degree + intercept}){times_x}"
    columns = ", ".join(["np.ones(n)"] * intercept + ["x"] * degree)
    return f"{matrix} = np.column_stack([{columns}])\n{raw} = np.eye({matrix}.shape[1])"


def columns(fitted: FittedModel) -> Iterator[str]:
    """Assigns X and raw, and where the model has them, S, raw_scale and prior."""
    model = fitted.candidate.model
    if max(model.degree, model.log_scale_degree) > 1:
        yield f"\n\n{snippets.POLYNOMIAL}\n"
    yield _design("X", "raw", model.degree, model.intercept)
    if fitted.candidate.has_shifts:
        yield snippets.SHIFTS.format(labels=list(fitted.fit.group_labels))
    if model.log_scale_degree:
        yield "# The log of the scale is a combination of the columns of S."
        yield _design("S", "raw_scale", model.log_scale_degree, True)
    if model.prior_sd:
        yield f"prior = raw[{int(model.intercept)}:] / {model.prior_sd!r}  # none on the intercept"


def constant_scale(model: ModelSpec) -> Iterator[str]:
    """Assigns S, if `columns` did not."""
    if not model.log_scale_degree:
        count, remark = (0, "no scale to estimate") if model.noise.scale else (1, "one scale for all")
        yield f"S = np.ones((n, {count}))  # {remark}"


def unit(model: ModelSpec) -> str:
    """A typical size of the noise, from the weighted Xw and yw."""
    if scale := model.noise.scale:
        return f"{scale!r}  # the assumed scale"
    return "np.std(yw - Xw @ np.linalg.lstsq(Xw, yw, rcond=0)[0]) or np.std(yw) or 1"


def may_find_another_fit(model: ModelSpec, fits: list[Fit]) -> bool:
    """Whether the likelihood has ties or can have several maxima."""
    noise = model.noise.build()
    return bool(
        not noise.convex
        or model.log_scale_degree
        or (model.prior_sd and (noise.corner or not noise.scale))
        or any(notice.code == notices.TIED.code for fit in fits for notice in fit.notices)
    )


def solution(fit: Fit, model: ModelSpec) -> tuple[list[float], list[float]]:
    """The coefficients of the curve and of the log scale."""
    log_scale = fit.log_scale_coefficients
    if log_scale is None:
        log_scale = np.log([] if model.noise.scale else [fit.noise.scale or 1])
    return fit.coefficients.tolist(), np.nan_to_num(log_scale).tolist()
