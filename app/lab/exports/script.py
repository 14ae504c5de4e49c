"""A Python script that reproduces one model's numbers with numpy and scipy or statsmodels alone."""

import math
from collections.abc import Iterator
from textwrap import dedent, indent

import numpy as np

from whysquared.lab.exports import snippets
from whysquared.lab.exports.rows import CSV_NAME, FIRST_PREDICTOR, escape_formulas
from whysquared.lab.models import FittedModel
from whysquared.scene import ModelSpec, Points
from whysquared.stats import FOLDS, Fit, FoldFits, fit_folds, score_fit
from whysquared.stats.linear import notices

MAX_INLINE = 2_000
"""Beyond this many numbers, code reads its data from a file."""


def is_inline(points: Points) -> bool:
    return points.x.size + points.y.size <= MAX_INLINE


def _data(fitted: FittedModel) -> Iterator[str]:
    points, candidate = fitted.points, fitted.candidate
    columns, terms, weighting = candidate.columns, candidate.terms, candidate.weighting
    given = "error" if weighting == "error_bars" else "w"
    yield f"# x is {', '.join(repr(points.x_names[column]) for column in columns)}; y is {points.y_name!r}"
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
    elif weighting is None:
        yield "w = np.ones(n)  # every row has the same weight"
    yield from (f"{name} = np.log({name})" for name, log in (("x", terms.log_x), ("y", terms.log_y)) if log)
    yield f"folds = np.random.default_rng(0).permutation(n) % {FOLDS}"


def _design(matrix: str, raw: str, degree: int, intercept: bool) -> str:
    """Assigns a model's columns, and the matrix that turns their coefficients into those on screen."""
    if degree > 1:
        times_x = "" if intercept else f"\n{matrix} = {matrix} * x[:, None]  # no intercept"
        return f"{matrix}, {raw} = powers({degree + intercept}){times_x}"
    columns = ", ".join(["np.ones(n)"] * intercept + ["x"] * degree)
    return f"{matrix} = np.column_stack([{columns}])\n{raw} = np.eye({matrix}.shape[1])"


def _solution(fit: Fit, model: ModelSpec) -> tuple[list[float], list[float]]:
    """The coefficients of the curve and of the log scale."""
    log_scale = fit.log_scale_coefficients
    if log_scale is None:
        log_scale = np.log([] if model.noise.scale else [fit.noise.scale or 1])
    return fit.coefficients.tolist(), np.nan_to_num(log_scale).tolist()


def _likelihood(model: ModelSpec, fits: list[Fit]) -> str:
    """`fits` are those without each fold, and last the one to every row."""
    noise, scale = model.noise.build(), model.noise.scale
    is_multimodal = (
        not noise.convex or model.log_scale_degree or (model.prior_sd and (noise.corner or not scale))
    )
    has_ties = any(notice.code == notices.TIED.code for fit in fits for notice in fit.notices)
    tie_break = snippets.TIE_BREAK.format(
        choices=[_solution(fit, model) for fit in fits],
        to_spread="raw_scale @ B" if model.log_scale_degree else "B",
    )
    estimated = "np.std(yw - Xw @ np.linalg.lstsq(Xw, yw, rcond=0)[0]) or np.std(yw) or 1"
    return snippets.LIKELIHOOD.format(
        best="most probable" if model.prior_sd else "most likely",
        unit=f"{scale!r}  # the assumed scale" if scale else estimated,
        columns="np.vstack([Xw / unit, prior])" if model.prior_sd else "Xw / unit",
        prior_cost=snippets.PRIOR_COST if model.prior_sd else "",
        roundings="np.logspace(0, -10, 6)" if noise.corner else "[0]",
        tie_break=tie_break if is_multimodal or has_ties else "",
    )


def _report(fitted: FittedModel, folded: FoldFits | None) -> Iterator[str]:
    model, fit, scores = fitted.candidate.model, fitted.fit, score_fit(fitted.fit)
    if math.isnan(scores.nll):
        yield "# This likelihood grows without limit as the scale shrinks, so a search may stop anywhere."
    yield "found = fit(-1)  # every row"
    yield 'print("coefficients", (raw @ found[0]).tolist())'
    if model.log_scale_degree:
        yield 'print("log scale", (raw_scale @ found[2]).tolist())'
    else:
        yield 'print("scale", found[1][0] * np.sqrt(w[0]))'
    if fit.least_squares and (freedom := fit.degrees_of_freedom):
        scale = model.noise.scale
        known = f'cov_type="fixed scale", cov_kwds={{"scale": {scale!r}**2}}' if scale else ""
        yield snippets.ERRORS.format(
            known=known, quantile="stats.norm.ppf(0.975)" if scale else f"stats.t.ppf(0.975, {freedom})"
        )
        if np.isfinite(fit.least_squares.robust_standard_errors).all():
            yield snippets.ROBUST_ERRORS
    elif np.isfinite(fit.standard_errors).all():
        yield "# The next three lines are copied from the lab. The curl call computes them."
        given = {
            "standard errors": fit.standard_errors,
            "95% from": fit.coefficient_lower,
            "95% to": fit.coefficient_upper,
        }
        yield from (
            f"# {name}: {', '.join(f'{value:.6g}' for value in values)}" for name, values in given.items()
        )
    if math.isfinite(scores.nll):
        yield 'print("NLL", nll(*found[:2]).sum())'
    if math.isfinite(scores.aic):
        yield f"k = {fit.parameters}  # the numbers that were estimated"
        yield 'print("AIC", aic := 2 * nll(*found[:2]).sum() + 2 * k)'
    if math.isfinite(scores.aicc):
        correction = "" if scores.aicc == scores.aic else " + 2 * k * (k + 1) / (n - k - 1)"
        yield f'print("AICc", aic{correction})'
    if folded:
        if (folded.folds < 0).any():
            yield snippets.SMALL_GROUPS
        yield snippets.HELD_OUT


def _header(fitted: FittedModel) -> Iterator[str]:
    candidate, is_ols = fitted.candidate, bool(fitted.fit.least_squares)
    yield f'"""Model {candidate.letter} of the Why Squared lab.\n'
    packages = "numpy scipy statsmodels" if is_ols else "numpy scipy"
    yield f'To run it, first install:  python -m pip install {packages}\n"""\n'
    if not is_inline(fitted.points):
        yield "import csv\n"
    yield "import numpy as np"
    if is_ols:
        yield "import statsmodels.api as sm"
    needs = {
        "linalg": candidate.has_shifts,
        "optimize": not is_ols,
        "special": "special." in fitted.fit.noise.snippet,
        "stats": is_ols,
    }
    yield f"from scipy import {', '.join(name for name, is_needed in needs.items() if is_needed)}\n"


def _lines(fitted: FittedModel, folded: FoldFits | None) -> Iterator[str]:
    candidate, model = fitted.candidate, fitted.candidate.model
    is_ols, noise = bool(fitted.fit.least_squares), model.noise.build()
    yield from _header(fitted)
    yield from _data(fitted)
    if max(model.degree, model.log_scale_degree) > 1:
        yield f"\n\n{snippets.POLYNOMIAL}\n"
    yield _design("X", "raw", model.degree, model.intercept)
    if candidate.has_shifts:
        yield snippets.SHIFTS.format(labels=list(fitted.fit.group_labels))
    if model.log_scale_degree:
        yield "# The log of the scale is a combination of the columns of S."
        yield _design("S", "raw_scale", model.log_scale_degree, True)
    elif not is_ols:
        count, remark = (0, "no scale to estimate") if noise.scale else (1, "one scale for all")
        yield f"S = np.ones((n, {count}))  # {remark}"
    if model.prior_sd:
        yield f"prior = raw[{int(model.intercept)}:] / {model.prior_sd!r}  # none on the intercept"
    remark = " `rounding` blunts its corner." if noise.corner else ""
    yield f"\n\ndef loss(z{'' if is_ols else ', rounding=0'}):"
    yield f'    """Minus the log density of z = residual / scale, and its slope.{remark}"""'
    yield from (f"    {name} = {getattr(noise, name)!r}" for name in noise.parameters)
    yield indent(dedent(noise.snippet).strip(), "    ") + "\n\n"
    if is_ols:
        scale = repr(noise.scale) if noise.scale else "np.sqrt(wls.ssr / wls.nobs)"
        yield snippets.LEAST_SQUARES.format(scale=scale) + "\n"
    else:
        yield _likelihood(model, [*(folded.refits if folded else []), fitted.fit]) + "\n"
    jacobian = " + y  # adding log y scores y itself" if candidate.terms.log_y else ""
    yield "def nll(coefficients, scales):"
    yield f"    return loss((y - X @ coefficients) / scales)[0] + np.log(scales){jacobian}\n\n"
    yield from _report(fitted, folded)


def python_script(fitted: FittedModel, held_out: bool = True) -> str:
    folded = fit_folds(fitted.fit) if held_out and math.isfinite(fitted.fit.aic) else None
    return "\n".join(_lines(fitted, folded)) + "\n"
