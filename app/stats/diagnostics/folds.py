"""Scores each row of a fit by the same model, fitted without that row's fold."""

import math
from dataclasses import dataclass

import numpy as np

from whysquared.errors import InputError
from whysquared.stats.arrays import LARGEST, Floats, Indices, quietly
from whysquared.stats.discrete.result import AnyFit, DiscreteFit
from whysquared.stats.groups import Labels

FOLDS = 5
NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class FoldFits:
    """`refits[k]` was made without the rows where `folds` is k. `point_nll` is NaN if never held out."""

    folds: Indices
    refits: list[AnyFit]
    point_nll: Floats


def random_folds(n: int, folds: int = FOLDS, seed: int = 0) -> Indices:
    """The fold of each of n rows."""
    return np.random.default_rng(seed).permutation(n) % folds


def nll_at(
    fit: AnyFit, x: Floats, y: Floats, groups: Labels | None = None, weights: Floats | None = None
) -> Floats:
    """The NLL of each of some points, which the fit need not have seen."""
    if isinstance(fit, DiscreteFit):
        return fit.noise.nll(y, fit.predict_linear(x, groups))
    return fit.noise.nll(y - fit.predict(x, groups), fit.scale_at(x, weights))


def _folds_of(fit: AnyFit) -> Indices:
    """The fold of each fitted row. A group that lies wholly in one fold is never held out."""
    folds = random_folds(fit.n)
    for label in fit.group_labels:
        if not np.ptp(folds[fit.groups == label]):
            folds[fit.groups == label] = NEVER_HELD_OUT
    return folds


@quietly()
def fit_folds(fit: AnyFit, log_y: bool = False) -> FoldFits | None:
    """None unless every refit has a maximum. With `log_y`, a fit to log y is scored on y itself."""
    folds = _folds_of(fit)
    refits = []
    point_nll = np.full(fit.n, math.nan)
    for fold in range(FOLDS):
        out = folds == fold
        try:
            refit = fit.refit(~out)
        except InputError:
            return None
        if not math.isfinite(refit.aic):
            return None
        refits.append(refit)
        if out.any():
            groups, weights = (None if each is None else each[out] for each in (fit.groups, fit.weights))
            point_nll[out] = nll_at(refit, fit.x[out], fit.y[out], groups, weights)
    scored = point_nll[folds != NEVER_HELD_OUT]
    if len(scored) < 2 or not abs(scored.sum()) < LARGEST:
        return None
    return FoldFits(folds, refits, point_nll + fit.y * log_y)
