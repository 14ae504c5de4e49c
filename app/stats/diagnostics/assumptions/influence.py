"""Whether a few rows decide the fit. That is a fact about the data, and breaks no assumption by itself."""

import math
from contextlib import suppress

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import Indices
from whysquared.stats.diagnostics.assumptions import outliers
from whysquared.stats.diagnostics.assumptions.evidence import Check, State
from whysquared.stats.diagnostics.assumptions.residuals import Residuals, capped
from whysquared.stats.diagnostics.wording import NameRow, capitalised, multiple, named_rows
from whysquared.stats.formatting import format_number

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


def _move(sample: Residuals, rows: Indices) -> tuple[float, str]:
    """How far the fitted values move without these rows, in spreads of the rest; and any change of slope."""
    fit, basis, kept = sample.fit, sample.basis, np.delete(np.arange(sample.n), rows)
    coefficients = outliers.coefficients_without(basis, sample.z, rows)
    rest = capped((sample.z - coefficients.dot(basis))[kept])
    spread = rest.std() * math.sqrt(len(kept) / max(len(kept) - len(basis), 1))
    spread = max(spread, 1e-9 * np.abs(sample.z).max())  # Below this, both it and a move are only rounding.
    move, slopes = np.linalg.norm(coefficients - basis.dot(sample.z)) / math.sqrt(sample.n) / spread, ""
    if sample.n <= ALWAYS_REFITTED or move > _limit(sample, rows) / 2:
        with suppress(InputError):
            refit = fit.refit(kept)
            moves = (refit.predict(fit.x, fit.groups) - sample.fitted) / sample.scales
            move = np.sqrt(np.mean(moves**2)) / spread
            if fit.degree == 1 and len(sample.x) == 1:
                new, old = (format_number(each.coefficients[int(fit.intercept)], 3) for each in (refit, fit))
                slopes = f", and the slope would be {new} instead of {old}" if new != old else ""
    return float(np.nan_to_num(move)), slopes


def _sole_supports(sample: Residuals) -> Indices:
    """The rows that the fit must pass through. One that is alone in its group sets only its own shift."""
    is_alone = False if sample.groups is None else np.bincount(sample.groups)[sample.groups] == 1
    return np.flatnonzero((sample.leverage > 1 - 1e-9) & np.logical_not(is_alone))


def _most_influential(sample: Residuals) -> Indices:
    """The row of largest Cook's distance, with the pull that the model's own loss gives each residual."""
    rows = sample.informative
    leverage, pulls = sample.leverage[rows], sample.fit.noise.slope(sample.z[rows])
    return rows[[(pulls**2 * leverage / (1 - leverage) ** 2).argmax()]]


def check_influence(sample: Residuals, mended: Residuals, name_row: NameRow) -> Check:
    """Outliers are sought in `mended`, so that a missed bend or a changing spread does not make any."""

    def check(state: State, rows: Indices, finding: str, summary: str) -> Check:
        numbers = sample.row_numbers(rows)
        which = named_rows(numbers, name_row)
        finding, summary = (text.replace("ROWS", which) for text in (finding, summary))
        return Check("influence", state, capitalised(finding), numbers, summary)

    if len(rows := _sole_supports(sample)) and sample.fit.n > len(rows):
        finding = "the fit would pass through ROWS whatever y was there, so no other row can check it."
        return check("broken", rows, finding, "part of the fit depends only on ROWS")
    suspects, are_outliers = mended.suspects, len(mended.outliers) > 0
    candidates = [suspects.rows] if suspects.p < SUSPICION else []
    # A bend that was allowed for may have absorbed a few rows that still move the fit.
    if 0 < len(sample.outliers) <= max(FEW_ROWS, sample.n // 20):
        candidates.append(sample.outliers)
    distinct = {rows.tobytes(): rows for rows in (*candidates, _most_influential(sample))}
    moves = [(*_move(sample, rows), rows) for rows in distinct.values()]
    large = [(move, slopes, rows) for move, slopes, rows in moves if move >= _limit(sample, rows)]
    move, slopes, rows = (large or moves)[0]
    are_outliers &= bool(np.isin(rows, suspects.rows).all())
    lie, them = ("lie", "them") if len(rows) > 1 else ("lies", "it")
    moved = f"the fit would move by {multiple(move)} times the spread of the other residuals"
    apart = f"ROWS {lie} far from the pattern of the other rows"
    if large and are_outliers:
        finding = f"{apart}. Without {them}, {moved}{slopes}."
        return check("broken", rows, finding, "the fit is pulled strongly by ROWS")
    if large:
        doubt = "they are not clearly outliers" if len(rows) > 1 else "it is not clearly an outlier"
        finding = f"without ROWS, {moved}{slopes}. So the fit depends on {them}, but {doubt}."
        return check("unclear", rows, finding, "the fit depends noticeably on ROWS")
    if are_outliers:
        finding = f"{apart}, but the fit does not depend much on {them}. Without {them}, {moved}."
    else:
        finding = f"no row or small cluster of rows was found to decide the fit. Without ROWS, {moved}."
    return check("fine", rows, finding, "no row moves the fit much")
