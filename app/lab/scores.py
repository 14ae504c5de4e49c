"""The lab's two tables: every model side by side, and the chosen model's coefficients."""

import math
import re
from itertools import zip_longest

import numpy as np

from whysquared.charts.picture import TextRow, TextTable, number
from whysquared.lab import names
from whysquared.lab.analysis import Analysis
from whysquared.lab.models import FittedModel
from whysquared.stats import Floats, score_fit
from whysquared.stats.formatting import capitalised

DIGITS = 5
WAITING = "…"
_SHIFTS = re.compile(r" \S+ \S+ \[.*", re.DOTALL)


def _score(value: float) -> str:
    """Scores are compared by their differences, so they all get the same decimals."""
    return f"{value:.2f}".replace("-", "−") if abs(value) < 1e9 else number(value)


def equation(fitted: FittedModel) -> str:
    """Without the sizes of the groups' shifts, which the table of coefficients gives."""
    candidate = fitted.candidate
    variables = candidate.terms_named(names.symbols(len(fitted.points.x_names)))
    written = fitted.fit.equation(variables, names.logged("y", candidate.terms.log_y), digits=4)
    return _SHIFTS.sub(" + group shift", written)


def _scale(fitted: FittedModel) -> str:
    fit, weighting = fitted.fit, fitted.candidate.weighting
    symbol, log_y = fit.noise.scale_symbol, fitted.candidate.terms.log_y
    if fit.scale is None:
        size = f"{number(float(fit.scales.min()), 3)} to {number(float(fit.scales.max()), 3)}"
    elif weighting == "error_bars":
        factor = "" if fit.scale == 1 else f"{number(fit.scale, 3)} × "
        size = f"{factor}error bar ÷ y" if log_y else f"{factor}error bar"
    else:
        size = f"{number(fit.scale)}{' ÷ √weight' if weighting else ''}"
    return f"{symbol} of log y = {size}" if log_y else f"{symbol} = {size}"


def written_out(fitted: FittedModel) -> str:
    """The equation and the size of the noise, for a caption."""
    return f"{equation(fitted)}, with {_scale(fitted)}"


def _cells(fitted: FittedModel) -> list[str]:
    if not fitted.cells:
        scores = score_fit(fitted.fit, fitted.candidate.terms.log_y)
        fitted.cells = [equation(fitted), _scale(fitted), _score(scores.nll), _score(scores.aicc)]
    return fitted.cells


def comparison(analysis: Analysis, mid_drag: bool) -> TextTable:
    held_out = dict.fromkeys(analysis.fits, WAITING)
    if not mid_drag and analysis.comparison:
        totals = (each.held_out_nll * len(analysis.rows.points) for each in analysis.comparison.models)
        held_out = dict(zip(analysis.fits, map(_score, totals), strict=True))
    rows = []
    for candidate in analysis.candidates:
        if fitted := analysis.fits.get(candidate.letter):
            cells = [*_cells(fitted), held_out[candidate.letter]]
        else:
            cells = [f"No fit: {analysis.errors[candidate.letter]}.", "–", "–", "–", "–"]
        name = f"{candidate.letter} · {candidate.label}"
        rows.append(TextRow([name, *cells], candidate.ink, candidate is analysis.chosen))
    return TextTable(
        ["Model", "Fitted curve", "Size of the noise", "NLL", "Corrected AIC", "Held-out NLL"], rows
    )


def _estimates(fitted: FittedModel) -> dict[tuple[int, str], float]:
    """Each estimate by its term's position and name, since a user's columns can give two terms one name."""
    fit, candidate = fitted.fit, fitted.candidate
    model, symbol = candidate.model, fit.noise.scale_symbol
    variables = candidate.terms_named(fitted.points.x_names)
    first, *others = fit.group_labels or ("",)
    intercept = f"Intercept, for {first}" if others else "Intercept"
    terms = [intercept] if model.intercept else []
    terms += names.powers(variables, model.degree)
    terms += [f"Shift from {first} to {label}" for label in others]
    if fitted.log_scale_coefficients is not None:
        scale_terms = ["intercept", *names.powers(variables, model.log_scale_degree)]
        terms += [f"log {symbol}: {term}" for term in scale_terms]
        scale = list(fitted.log_scale_coefficients)
    else:
        name = f"{capitalised(fit.noise.scale_name)} {symbol}"
        if candidate.weighting:
            name = f"{name} at weight 1" if candidate.weighting == "weights" else "Factor on the error bars"
        terms.append(f"{name} (assumed)" if model.noise.scale else name)
        scale = [fit.scale or 0.0]
    return dict(zip(enumerate(terms), [*fitted.coefficients, *scale], strict=True))


def _numbers(values: Floats | list[float]) -> list[str]:
    return [number(value, DIGITS) for value in values]


def coefficients(analysis: Analysis, fitted: FittedModel, mid_drag: bool) -> TextTable:
    fit, estimates = fitted.fit, _estimates(fitted)
    columns = {"Estimate": _numbers([*estimates.values()])}
    kind = "credible" if fitted.candidate.model.prior_sd else "confidence"
    if mid_drag:
        errors = intervals = robust = [WAITING] * len(fitted.coefficients)
    else:
        ends = zip(_numbers(fit.coefficient_lower), _numbers(fit.coefficient_upper), strict=True)
        errors = _numbers(fit.standard_errors)
        intervals = ["–" if "–" in pair else " to ".join(pair) for pair in ends]
        robust = _numbers(fit.least_squares.robust_standard_errors) if fit.least_squares else []
    columns |= {"Standard error": errors, f"95% {kind} interval": intervals}
    if fit.least_squares:
        columns["Robust standard error (HC3)"] = robust
    if analysis.with_every_row:
        # With every row there can be more groups, so the terms are matched by name.
        whole = {name: value for (_, name), value in _estimates(analysis.with_every_row).items()}
        columns["Estimate with every row"] = _numbers([whole.get(name, math.nan) for _, name in estimates])
    rows = zip_longest([name for _, name in estimates], *columns.values(), fillvalue="")
    return TextTable(["Term", *columns], [TextRow(row) for row in rows])


def goodness(fitted: FittedModel, level: float | None) -> str:
    """With a `level`, it also says how many rows lie inside the band."""
    fit = fitted.fit
    of = " of log y" if fitted.candidate.terms.log_y else ""
    weighted = "" if fit.weights is None else "weighted "
    text = f"The {weighted}R²{of} is {number(fit.r_squared)}, and the {weighted}MSE{of} is {number(fit.mse)}."
    if level and fit.sse:
        lower, upper = fit.interval(fit.x, level, fit.groups, fit.weights)
        if not np.isnan(lower + upper).any():
            inside = np.count_nonzero((lower <= fit.y) & (fit.y <= upper))
            own = "" if fit.weights is None else ", at each row’s own weight,"
            text += f" The {100 * level:g}% prediction band{own} holds {inside:,} of the {fit.n:,} rows."
    return text
