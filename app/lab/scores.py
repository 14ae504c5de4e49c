"""The lab's two tables: every model side by side, and the chosen model's coefficients."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from whysquared.charts.picture import TextRow, TextTable, number
from whysquared.lab import names
from whysquared.lab.analysis import Analysis, Candidate, FittedModel
from whysquared.stats import Floats

DIGITS = 5


def _score(value: float) -> str:
    """Scores are compared by their differences, so they all get the same decimals."""
    return f"{value:.2f}".replace("-", "−") if abs(value) < 1e9 else number(value)


def _variables(candidate: Candidate, x_names: Sequence[str]) -> list[str]:
    return [names.logged(x_names[column], candidate.terms.log_x) for column in candidate.columns]


def equation(fitted: FittedModel) -> str:
    variables = _variables(fitted.candidate, names.symbols(len(fitted.points.x_names)))
    return fitted.fit.equation(variables, names.logged("y", fitted.candidate.terms.log_y), digits=4)


def _scale(fitted: FittedModel) -> str:
    fit = fitted.fit
    if fit.scale is not None:
        return number(fit.scale)
    return f"{number(float(fit.scales.min()), 3)} to {number(float(fit.scales.max()), 3)}"


def comparison(analysis: Analysis) -> TextTable:
    rows = []
    for candidate in analysis.candidates:
        if fitted := analysis.fits.get(candidate.letter):
            held_out = fitted.held_out_nll
            scores = (fitted.nll, fitted.aic, math.nan if held_out is None else float(held_out.sum()))
            cells = [equation(fitted), _scale(fitted), *map(_score, scores)]
        else:
            cells = [f"No fit: {analysis.errors[candidate.letter]}.", *"––––"]
        name = f"{candidate.letter} · {candidate.label}"
        rows.append(TextRow([name, *cells], candidate.ink, candidate is analysis.chosen))
    return TextTable(["Model", "Fit", "Scale σ", "NLL", "AIC", "Held-out NLL"], rows)


def _estimates(fitted: FittedModel) -> list[float]:
    log_scale = fitted.log_scale_coefficients
    return [*fitted.coefficients, *([fitted.fit.scale or 0.0] if log_scale is None else log_scale)]


def coefficients(analysis: Analysis, fitted: FittedModel) -> TextTable:
    model, variables = fitted.candidate.model, _variables(fitted.candidate, fitted.points.x_names)
    terms = ["Intercept"] * model.intercept + names.powers(variables, model.degree)
    if model.log_scale_degree:
        scale_terms = ["intercept", *names.powers(variables, model.log_scale_degree)]
        terms += [f"log σ: {term}" for term in scale_terms]
    else:
        terms.append("Scale σ")
    columns: dict[str, Floats | list[float]] = {"Estimate": _estimates(fitted)}
    if errors := fitted.fit.least_squares:
        columns["Standard error"] = errors.standard_errors
        columns["Robust (HC3)"] = errors.robust_standard_errors
    if analysis.with_every_row:
        columns["Estimate with every row"] = _estimates(analysis.with_every_row)
    cells = [[number(value, DIGITS) for value in values] for values in columns.values()]
    rows = [TextRow(row) for row in zip_longest(terms, *cells, fillvalue="")]
    return TextTable(["Term", *columns], rows)


def goodness(fitted: FittedModel) -> str:
    fit, held_out = fitted.fit, fitted.held_out
    of = " of log y" * fitted.candidate.terms.log_y
    text = f"R²{of} is {number(fit.r_squared)} and the mean squared error{of} is {number(fit.mse)}."
    if held_out and math.isfinite(held_out.coverage):
        text += f" The {100 * held_out.level:g}% band held {held_out.coverage:.1%} of held-out points."
    return text
