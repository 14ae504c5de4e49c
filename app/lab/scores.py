"""The lab's two tables: every model side by side, and the chosen model's coefficients."""

import math
from itertools import zip_longest

import numpy as np

from whysquared.charts.picture import TextRow, TextTable, number
from whysquared.lab import names
from whysquared.lab.analysis import Analysis
from whysquared.lab.models import FittedModel
from whysquared.stats import DiscreteFit, Fit, Floats, score_fit
from whysquared.stats.discrete.result import DISPERSION_LIMIT
from whysquared.stats.formatting import capitalised, format_interval, format_score
from whysquared.stats.groups import in_reading_order
from whysquared.stats.summary import term_names

DIGITS = 5
WAITING = "…"
COLUMNS = ["Model", "Fitted curve", "Size of the noise", "NLL", "Corrected AIC", "Held-out NLL"]


def _score(value: float) -> str:
    return "–" if math.isnan(value) else format_score(value)


def equation(fitted: FittedModel) -> str:
    """Without the sizes of the groups' shifts, which the table of coefficients gives."""
    candidate = fitted.candidate
    variables = candidate.terms_named(names.symbols(len(fitted.points.x_names)))
    return fitted.fit.equation(variables, names.logged("y", candidate.terms.log_y), digits=4, shifts=False)


def _scale(fitted: FittedModel) -> str:
    fit, weighting = fitted.fit, fitted.candidate.weighting
    if isinstance(fit, DiscreteFit):
        return "variance = p(1\u00a0−\u00a0p)" if fitted.is_binary else "variance = mean"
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
    if isinstance(fitted.fit, DiscreteFit):
        return equation(fitted)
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
    rows, shown = [], 3 if "scores" in analysis.scene.exercise.hidden else len(COLUMNS)
    for candidate in analysis.candidates:
        if fitted := analysis.fits.get(candidate.letter):
            cells = [*_cells(fitted), held_out[candidate.letter]]
            if candidate.letter in analysis.unscored:
                cells[2:] = ["–"] * 3
        else:
            cells = [f"No fit: {analysis.errors[candidate.letter]}.", "–", "–", "–", "–"]
        name = f"{candidate.letter} · {candidate.label}"
        rows.append(TextRow([name, *cells][:shown], candidate.ink, candidate is analysis.chosen))
    return TextTable(COLUMNS[:shown], rows)


def _estimates(fitted: FittedModel) -> dict[tuple[int, str], float]:
    """Each estimate by its term's position and name, since a user's columns can give two terms one name."""
    fit, candidate = fitted.fit, fitted.candidate
    model = candidate.model
    variables = candidate.terms_named(fitted.points.x_names)
    first, *others = fit.group_labels or ("",)
    intercept = f"Intercept, for {first}" if others else "Intercept"
    terms = [intercept] if model.intercept else []
    terms += term_names(variables, model.degree, False)
    terms += [f"Shift from {first} to {label}" for label in others]
    scale = _scale_estimates(fitted, fit) if isinstance(fit, Fit) else []
    estimates = [*zip(terms, fitted.coefficients, strict=True), *scale]
    return {(place, term): value for place, (term, value) in enumerate(estimates)}


def _scale_estimates(fitted: FittedModel, fit: Fit) -> list[tuple[str, float]]:
    candidate, symbol = fitted.candidate, fit.noise.scale_symbol
    if fitted.log_scale_coefficients is not None:
        variables = candidate.terms_named(fitted.points.x_names)
        terms = ["intercept", *term_names(variables, fit.log_scale_degree, False)]
        return [*zip((f"log {symbol}: {term}" for term in terms), fitted.log_scale_coefficients, strict=True)]
    name = f"{capitalised(fit.noise.scale_name)} {symbol}"
    if candidate.weighting:
        name = f"{name} at weight 1" if candidate.weighting == "weights" else "Factor on the error bars"
    return [(f"{name} (assumed)" if fit.scale_is_assumed else name, fit.scale or 0.0)]


def _numbers(values: Floats | list[float]) -> list[str]:
    return [number(value, DIGITS) for value in values]


def coefficients(analysis: Analysis, fitted: FittedModel, mid_drag: bool) -> TextTable:
    fit, estimates = fitted.fit, _estimates(fitted)
    columns = {"Estimate": _numbers([*estimates.values()])}
    kind = "credible" if fitted.candidate.model.prior_sd else "confidence"
    if mid_drag:
        errors = intervals = robust = [WAITING] * len(fitted.coefficients)
    else:
        ends = zip(fit.coefficient_lower, fit.coefficient_upper, strict=True)
        errors = _numbers(fit.standard_errors)
        intervals = ["–" if np.isnan(pair).any() else format_interval(*pair) for pair in ends]
        robust = _numbers(fit.least_squares.robust_standard_errors) if fit.least_squares else []
    columns |= {"Standard error": errors, f"95% {kind} interval": intervals}
    if fit.least_squares:
        columns["Robust standard error (HC3)"] = robust
    if isinstance(fit, DiscreteFit):
        if fit.overdispersion >= DISPERSION_LIMIT:
            columns["Standard error × √dispersion"] = _numbers(
                fit.standard_errors * math.sqrt(fit.dispersion)
            )
        # A power of x cannot change while the other powers stay the same, so it has no ratio.
        first = int(fit.intercept) + (fit.degree if fit.degree > 1 else 0)
        if ratios := _numbers(np.exp(fit.coefficients[first:])):
            columns["Odds ratio" if fitted.is_binary else "Rate ratio"] = [""] * first + ratios
    if analysis.with_every_row:
        # With every row there can be more groups, so the terms are matched by name.
        whole = {name: value for (_, name), value in _estimates(analysis.with_every_row).items()}
        columns["Estimate with every row"] = _numbers([whole.get(name, math.nan) for _, name in estimates])
    rows = list(zip_longest([name for _, name in estimates], *columns.values(), fillvalue=""))
    labels, end = fit.group_labels[1:], len(fitted.coefficients)
    start = end - len(labels)
    rows[start:end] = [rows[start + labels.index(label)] for label in in_reading_order(labels)]
    return TextTable(["Term", *columns], [TextRow(row) for row in rows])


def goodness(fitted: FittedModel, level: float | None) -> str:
    """With a `level`, it also says how many rows lie inside the band."""
    fit = fitted.fit
    if isinstance(fit, DiscreteFit):
        return _classified(fit) if fitted.is_binary else _dispersed(fit, level)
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


def _classified(fit: DiscreteFit) -> str:
    right, ones = np.count_nonzero((fit.fitted > 0.5) == fit.y), np.count_nonzero(fit.y)
    return (
        f"The NLL per point, also called the cross-entropy, is {number(fit.nll / fit.n)}. "
        f"Guessing 1 wherever the fitted probability is above ½, and 0 elsewhere, is right for {right:,} "
        f"of the {fit.n:,} rows. Always guessing {int(2 * ones > fit.n)} "
        f"is right for {max(ones, fit.n - ones):,}."
    )


def _dispersed(fit: DiscreteFit, level: float | None) -> str:
    text = f"The NLL per point is {number(fit.nll / fit.n)}."
    if fit.degrees_of_freedom:
        text += f" The dispersion is {number(fit.dispersion, 3)}, and the model assumes 1."
    if level:
        lower, upper = fit.interval(fit.x, level, fit.groups)
        inside = np.count_nonzero((lower <= fit.y) & (fit.y <= upper))
        text += f" The {100 * level:g}% prediction band holds {inside:,} of the {fit.n:,} rows."
    return text
