"""Whether a few rows decide the fit. That is a fact about the data, and breaks no assumption by itself."""

import math
from contextlib import suppress

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import Floats, Indices
from whysquared.stats.diagnostics.assumptions import outliers
from whysquared.stats.diagnostics.assumptions.evidence import Check, State
from whysquared.stats.diagnostics.assumptions.residuals import Residuals, winsorise
from whysquared.stats.formatting import capitalised, format_number, listed

# A move of the fitted values matters from this share of the residuals' spread, or one standard error if more.
# More than a few rows must move it twice as far, since any long tail holds many that move it a little.
LEAST_MOVE, FEW_ROWS = 0.25, 5
# Below this p-value, rows that are not clearly outliers still get their influence measured.
SUSPICION = 0.2
# Dropping any row makes a robust fit jump further than least squares, so it is allowed this many times more.
ROBUST_ALLOWANCE = 2
# With more rows than this, a model is refitted only if least squares shows that the move could matter.
ALWAYS_REFITTED = 2000


def _limit(sample: Residuals, rows: Indices) -> float:
    limit = max(LEAST_MOVE * (1 if len(rows) <= FEW_ROWS else 2), math.sqrt(len(sample.basis) / sample.n))
    return limit if sample.fit.noise.quadratic else ROBUST_ALLOWANCE * limit


def _mean_size(z: Floats, scales: Floats, spread: float) -> str:
    """In the units of y. Sizes far below the spread are rounding, and count as 0."""
    sizes = np.abs(z)
    return format_number(float(np.mean(sizes * (sizes > spread / 1e4) * scales)), 2)


def _move(sample: Residuals, rows: Indices) -> tuple[float, str]:
    """How far the fitted values move without these rows, in spreads of the rest; and that move in words."""
    fit, basis = sample.fit, sample.basis
    kept = np.delete(np.arange(sample.n), rows)
    coefficients = outliers.coefficients_without(basis, sample.z, rows)
    rest = winsorise((sample.z - coefficients.dot(basis))[kept])
    spread = rest.std() * math.sqrt(len(kept) / max(len(kept) - len(basis), 1))
    spread = max(spread, 1e-9 * np.abs(sample.z).max())  # Below this, both it and a move are only rounding.
    moves = (coefficients - basis.dot(sample.z)).dot(basis)
    if sample.n > ALWAYS_REFITTED and np.sqrt(np.mean(moves**2)) < spread * _limit(sample, rows) / 2:
        return 0.0, "the fitted values would change very little"
    slopes = ""
    with suppress(InputError):
        refit = fit.refit(kept)
        moves = (refit.predict(fit.x, fit.groups) - sample.fitted) / sample.scales
        if fit.degree == 1 and len(sample.x) == 1:
            new, old = (format_number(each.coefficients[int(fit.intercept)], 3) for each in (refit, fit))
            slopes = f"the slope would be {new} instead of {old}, and " if new != old else ""
    change = _mean_size(moves, sample.scales, spread)
    left = _mean_size((sample.z - moves)[kept], sample.scales[kept], spread)
    words = f"{slopes}the fitted values would change by {change} on average"
    words += f". For comparison, the other residuals would have an average size of {left}"
    return float(np.nan_to_num(np.sqrt(np.mean(moves**2)) / spread)), words


def _rows_of_leverage_one(sample: Residuals) -> Indices:
    """The rows that the fit must pass through. One that is alone in its group sets only its own shift."""
    is_alone = False if sample.groups is None else np.bincount(sample.groups)[sample.groups] == 1
    return np.flatnonzero((sample.leverage > 1 - 1e-9) & np.logical_not(is_alone))


def _most_influential(sample: Residuals) -> Indices:
    """The row of largest Cook's distance, with the pull that the model's own loss gives each residual."""
    rows = sample.informative
    leverage, pulls = sample.leverage[rows], sample.fit.noise.slope(sample.z[rows])
    return rows[[(pulls**2 * leverage / (1 - leverage) ** 2).argmax()]]


def check_influence(sample: Residuals, adjusted: Residuals) -> Check:
    """Outliers are sought in `adjusted`, so that a missed bend or a changing spread does not make any."""

    def check(state: State, rows: Indices, finding: str, summary: str) -> Check:
        return Check("influence", state, capitalised(finding), sample.row_numbers(rows), summary)

    if len(rows := _rows_of_leverage_one(sample)) and sample.fit.n > len(rows):
        named = sample.named(rows)
        finding = f"the fit would pass through {named} whatever y was there, so no other row can check it."
        finding += f" Try a simpler model, or collect more rows with similar {listed(sample.x_names)}."
        return check("broken", rows, finding, f"part of the fit depends only on {named}")
    suspects, are_outliers = adjusted.suspects, len(adjusted.outliers) > 0
    candidates = [suspects.rows] if suspects.p < SUSPICION else []
    # A bend that was allowed for may have absorbed a few rows that still move the fit.
    if 0 < len(sample.outliers) <= max(FEW_ROWS, sample.n // 20):
        candidates.append(sample.outliers)
    distinct = {rows.tobytes(): rows for rows in (*candidates, _most_influential(sample))}
    moves = [(*_move(sample, rows), rows) for rows in distinct.values()]
    large = [(move, moved, rows) for move, moved, rows in moves if move >= _limit(sample, rows)]
    # Rows that neither move the fit nor are outliers are not worth naming, apart from the most influential.
    _, moved, rows = large[0] if large else moves[0 if are_outliers else -1]
    are_outliers &= bool(np.isin(rows, suspects.rows).all())
    named = sample.named(rows)
    lie, them = ("lie", "them") if len(rows) > 1 else ("lies", "it")
    apart = f"{named} {lie} far from the pattern of the other rows"
    if large and are_outliers:
        advice = f"Check {'these rows' if len(rows) > 1 else 'this row'} for a mistake or a special cause."
        finding = f"{apart}. Without {them}, {moved}. {advice}"
        return check("broken", rows, finding, f"the fit is pulled strongly by {named}")
    if large:
        doubt = "they are not clearly outliers" if len(rows) > 1 else "it is not clearly an outlier"
        finding = f"the fit depends on {named}, but {doubt}. Without {them}, {moved}."
        return check("unclear", rows, finding, f"the fit depends noticeably on {named}")
    if are_outliers:
        finding = f"{apart}, but the fit does not depend much on {them}. Without {them}, {moved}."
    else:
        finding = f"no row was found that decides the fit. Without {named}, for example, {moved}."
    return check("fine", rows, finding, "no row moves the fit much")
