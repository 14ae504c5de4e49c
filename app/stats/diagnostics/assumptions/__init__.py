"""Checks a fitted model's assumptions. Later checks allow for each fault found before them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from whysquared.errors import InputError
from whysquared.stats.arrays import quietly
from whysquared.stats.columns import numbered
from whysquared.stats.diagnostics.assumptions.curve import DOMINANT_SHARE
from whysquared.stats.diagnostics.assumptions.discrete import check_discrete
from whysquared.stats.diagnostics.assumptions.evidence import Check, Name, cannot_tell
from whysquared.stats.diagnostics.assumptions.independence import check_independence, clear_correlation
from whysquared.stats.diagnostics.assumptions.influence import check_influence
from whysquared.stats.diagnostics.assumptions.pattern import find_pattern
from whysquared.stats.diagnostics.assumptions.residuals import MIN_FREEDOM, Residuals
from whysquared.stats.diagnostics.assumptions.shape import check_shape
from whysquared.stats.diagnostics.assumptions.spread import check_assumed_scale, check_spread
from whysquared.stats.diagnostics.wording import NameRow, numbered_row
from whysquared.stats.discrete.result import AnyFit, DiscreteFit

__all__ = ["Check", "check_assumptions"]

NAMES: tuple[Name, ...] = get_args(Name)


@quietly()
def check_assumptions(
    fit: AnyFit, *, name_row: NameRow = numbered_row, x_names: Sequence[str] | None = None
) -> list[Check]:
    """Judges the curve, spread, tails, symmetry, independence and influence of this model on its data.

    A check is "fine" only if the data rule out a departure that matters, and "broken" only if one is both
    significant and large. `name_row` turns a row's index into words, and `x_names` name the predictors.
    """
    count = 1 if fit.x.ndim == 1 else fit.x.shape[1]
    if x_names is None:
        unnamed = count > 1 and fit.names.x == numbered(count)
        x_names = [f"predictor {index + 1}" for index in range(count)] if unnamed else fit.names.x
    if len(x_names) != count:
        raise InputError("x_names", "needs one name for each predictor")
    too_few = f"more rows are needed, at least {fit.n - fit.degrees_of_freedom + MIN_FREEDOM} for this model"
    if isinstance(fit, DiscreteFit):
        made = check_discrete(fit, x_names, name_row)
        return [made.get(name) or cannot_tell(name, too_few) for name in NAMES]
    if not math.isfinite(fit.aic):
        which = "some points" if fit.sse else "every point"
        return [cannot_tell(name, f"the fit passes exactly through {which}") for name in NAMES]
    sample = Residuals.of(fit, x_names, name_row)
    if sample.freedom >= MIN_FREEDOM and fit.sse:
        checks, cause = _run(sample), "too little noise is left once the pattern is taken out"
    else:
        checks, cause = _error_bars_alone(sample), too_few if fit.sse else "every residual is 0"
    found = {check.name: check for check in checks}
    return [found.get(name) or cannot_tell(name, cause) for name in NAMES]


def _error_bars_alone(sample: Residuals) -> list[Check]:
    """Even a few rows can show that an assumed scale is wrong."""
    checks = [check_assumed_scale(sample)] if sample.freedom and sample.fit.scale_is_assumed else []
    return [check for check in checks if check.state == "broken"]


def _run(whole: Residuals) -> list[Check]:
    pattern = find_pattern(whole)
    checks, noise = _check_noise(pattern.noise)
    influence = check_influence(whole, whole if pattern.outliers_stand else noise)
    left = pattern.noise.winsorised.var() / whole.winsorised.var()
    if pattern.curve.state == "broken" and left < 1 - DOMINANT_SHARE:
        checks = [_doubted(check) for check in checks]
        influence = influence if pattern.outliers_stand else _doubted(influence)
    return [*checks, pattern.curve, influence]


def _check_noise(sample: Residuals) -> tuple[list[Check], Residuals]:
    """Spread, tails, symmetry and independence; and the residuals with any change of spread divided out."""
    if not sample.has_noise:
        has_tails = len(sample.outliers) and sample.fit.noise.quadratic and not sample.allowances
        return [check_shape(sample)[0]] if has_tails else [], sample
    correlation = clear_correlation(sample)
    spread, level = check_spread(sample, correlation)
    independence = check_independence(sample.unbent or level)
    if sample.unbent and independence.state == "broken":
        independence = independence.with_judgement(
            "This is unlikely to be chance, but a wrong curve can also cause it. Correct the curve first."
        )
    return [spread, *check_shape(level, correlation), independence], level


def _doubted(check: Check) -> Check:
    """A very large bend is never removed exactly, and what is left of it can look like any other fault."""
    doubt = "This could come from the large error in the curve, so correct the curve first."
    return replace(check.with_judgement(doubt), state="unclear") if check.state == "broken" else check
