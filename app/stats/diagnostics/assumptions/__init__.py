"""Checks a fitted model's assumptions. A fault is allowed for once found, so that it sets off no other."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import quietly
from whysquared.stats.diagnostics.assumptions.curve import DOMINANT_SHARE, check_curve, check_prior
from whysquared.stats.diagnostics.assumptions.evidence import SIGNIFICANCE, Check, Name, cannot_tell
from whysquared.stats.diagnostics.assumptions.independence import check_independence, clear_correlation
from whysquared.stats.diagnostics.assumptions.influence import check_influence, row_numbers
from whysquared.stats.diagnostics.assumptions.outliers import REMOTE, remoteness
from whysquared.stats.diagnostics.assumptions.residuals import Residuals
from whysquared.stats.diagnostics.assumptions.shape import check_shape
from whysquared.stats.diagnostics.assumptions.spread import check_assumed_scale, check_spread
from whysquared.stats.diagnostics.wording import NameRow, named_rows, numbered_row
from whysquared.stats.linear.result import Fit

__all__ = ["Check", "check_assumptions"]

NAMES: tuple[Name, ...] = get_args(Name)
MIN_FREEDOM = 5


@quietly()
def check_assumptions(
    fit: Fit, *, name_row: NameRow = numbered_row, x_names: Sequence[str] | None = None
) -> list[Check]:
    """Judges the curve, spread, tails, symmetry, independence and influence of this model on its data.

    A check is "fine" only if the data rule out a departure that matters, and "broken" only if one is both
    significant and large. `name_row` turns a row's index into words, and `x_names` name the predictors.
    """
    count = 1 if fit.x.ndim == 1 else fit.x.shape[1]
    if x_names is None:
        x_names = ["x"] if count == 1 else [f"predictor {index + 1}" for index in range(count)]
    if len(x_names) != count:
        raise InputError("x_names", "needs one name for each predictor")
    if not math.isfinite(fit.aic):
        which = "some points" if fit.sse else "every point"
        return [cannot_tell(name, f"the fit passes exactly through {which}") for name in NAMES]
    sample = Residuals.of(fit, x_names)
    found = {check.name: check for check in _run(sample, name_row)}
    if sample.freedom < MIN_FREEDOM:
        cause = f"the checks need at least {MIN_FREEDOM} more rows than the model has coefficients"
    else:
        cause = "too little noise is left once the pattern in the residuals is taken out"
    return [
        found.get(name) or cannot_tell(name, cause if fit.sse else "every residual is 0") for name in NAMES
    ]


def _has_noise(sample: Residuals) -> bool:
    return sample.freedom >= MIN_FREEDOM - 1 and int(np.count_nonzero(sample.cleaned)) > len(sample.outliers)


def _run(whole: Residuals, name_row: NameRow) -> list[Check]:
    if whole.freedom < MIN_FREEDOM or not whole.fit.sse:
        is_assumed = whole.freedom and whole.fit.parameters == whole.fit.design.shape[1]
        overall = [check_assumed_scale(whole)] if is_assumed else []
        return [check for check in overall if check.state == "broken"]
    curve, sample, outliers_stand = _curve(whole, name_row)
    if whole.fit._model.prior_sd and (prior := check_prior(whole)).state == "broken":
        curve, sample = prior, replace(sample, faults=("the pull of the prior", *sample.faults))
    is_dominated = curve.state == "broken" and sample.tamed.var() < (1 - DOMINANT_SHARE) * whole.tamed.var()
    checks = []
    if _has_noise(sample):
        unbent, correlation = sample.unbent, clear_correlation(sample)
        spread, sample = check_spread(sample, correlation)
        independence = check_independence(unbent or sample)
        if unbent and independence.state == "broken":
            independence = independence.ending(
                "This is more than chance, but the missing bend could cause it."
            )
        checks += [spread, *check_shape(sample, correlation), independence]
    elif len(sample.outliers) and not sample.allowances:
        checks.append(check_shape(sample)[0])
    influence = check_influence(whole, whole if outliers_stand else sample, name_row)
    if is_dominated:
        checks, influence = list(map(_doubted, checks)), influence if outliers_stand else _doubted(influence)
    checks += [curve, influence]
    if sample.aside:
        aside = row_numbers(whole, whole.outliers)
        checks = [
            replace(check, rows=check.rows or aside) if sample.aside in check.finding else check
            for check in checks
        ]
    return checks


def _doubted(check: Check) -> Check:
    """No bend that is tried fits exactly, and what is left of a very large one can pass for any fault."""
    doubt = "But the missing bend is large enough to cause this, so correct the curve first."
    return replace(check.ending(doubt), state="unclear") if check.state == "broken" else check


def _curve(whole: Residuals, name_row: NameRow) -> tuple[Check, Residuals, bool]:
    """Outliers can look like a bend, and a bend like outliers. The other rows tell which it is.

    Also returns the residuals for the later checks, and whether the outliers stand as such despite a bend.
    """
    if not _has_noise(whole):
        return cannot_tell("curve", "all but a few rows lie exactly on one curve"), whole, True
    check, bent = check_curve(whole)
    rows, is_broken = whole.outliers, check.state == "broken"
    distance = remoteness(whole.basis, rows) if len(rows) else 0.0
    is_far = distance > 2 * REMOTE
    if not (is_far or (is_broken and len(rows))):
        return check, bent, False
    rest = whole.without(rows, named_rows(row_numbers(whole, rows), name_row))
    if not _has_noise(rest):
        return check, bent, True
    rest_check, rest_bent = check_curve(rest)
    if rest_check.state == "broken":
        return (check, bent, False) if is_broken else (rest_check, rest_bent, True)
    if not is_far:
        return check, bent, distance > REMOTE or whole.suspects.p < SIGNIFICANCE / 10
    if is_broken:
        finding = f"The residuals show a bend, but it comes only from {rest.aside}, far from the others in x."
        rest_check = replace(rest_check, state="unclear", finding=finding)
    return rest_check, rest, True
