"""Whether a model's noise is believable: Q-Q data, histograms, held-out NLL and the coverage of its band."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whysquared.errors import InputError, RowError
from whysquared.stats.arrays import Floats, Rows, as_floats, check_range, quietly
from whysquared.stats.diagnostics.folds import FOLDS, nll_at, random_folds
from whysquared.stats.discrete.result import AnyFit, DiscreteFit
from whysquared.stats.families import GAUSSIAN, Noise
from whysquared.stats.groups import Labels


@dataclass(frozen=True)
class QQ:
    """Sorted values against the quantiles the noise expects; they lie along y = x if it is right."""

    expected: Floats
    observed: Floats


def qq(values: ArrayLike, noise: Noise = GAUSSIAN, *, max_points: int = 1000) -> QQ:
    """Q-Q data at the plotting positions (i − ½)/n, against `noise` at its scale (or 1).

    Above `max_points`, the points kept are spread evenly along the expected axis, so the tails stay whole.
    """
    observed = np.sort(as_floats(values, "values").ravel())
    observed = observed[~np.isnan(observed)]
    n = len(observed)
    ranks = np.arange(n)
    if n > max_points:
        logits = np.linspace(-1, 1, max_points) * math.log(2 * n - 1)
        ranks = np.unique((n / (1 + np.exp(-logits))).astype(np.intp))
    return QQ(noise.quantile((ranks + 0.5) / max(n, 1)), observed[ranks])


@dataclass(frozen=True)
class Histogram:
    """`density` is comparable with a noise model's: its area is 1 less the share `outside` the edges."""

    edges: Floats
    centres: Floats
    density: Floats
    outside: float


def histogram(values: ArrayLike, low: float, high: float, bins: int = 40) -> Histogram:
    data = as_floats(values, "values").ravel()
    data = data[~np.isnan(data)]
    if not (len(data) and math.isfinite(high - low) and high - low > 1e-12 * bins * max(-low, high, 1e-200)):
        raise InputError("values", "a histogram needs some values and a range of some width")
    counts, edges = np.histogram(data, bins, (low, high))
    density = counts / (len(data) * (high - low) / bins)
    return Histogram(edges, (edges[1:] + edges[:-1]) / 2, density, 1 - int(counts.sum()) / len(data))


@dataclass(frozen=True)
class Region:
    """A stretch of x: how many points lie in it, the share inside the band, and their mean NLL."""

    low: float
    high: float
    n: int
    coverage: float
    mean_nll: float


@dataclass(frozen=True)
class HeldOut:
    """How a model fares on points it was not fitted to. `mean_nll` is in nats a point; lower is better.

    `coverage` is the share of points inside the band, which should be near `level` in each of `regions`.
    `point_nll` lines up with the rows given, so that two models can be compared point by point.
    """

    n: int
    nll: float
    mean_nll: float
    level: float
    coverage: float
    regions: list[Region]
    point_nll: Floats


def _extras(rows: Rows, chosen: slice | NDArray[np.bool_]) -> dict[str, Any]:
    """The weights and the groups of some rows, if they have any, as keyword arguments."""
    extras = {"weights": rows.weights, "groups": rows.groups.names() if rows.groups else None}
    return {name: values[chosen] for name, values in extras.items() if values is not None}


def _score_points(model: AnyFit, rows: Rows, chosen: slice | NDArray[np.bool_], level: float) -> Floats:
    """Three rows: each chosen point's NLL, whether the band holds it, and its predicted y."""
    x, y, extras = rows.x[:, chosen].T, rows.y[chosen], _extras(rows, chosen)
    predicted, (lower, upper) = model.predict(x, extras.get("groups")), model.interval(x, level, **extras)
    inside = np.where(np.isnan(lower), np.nan, (lower <= y) & (y <= upper))
    return np.array([nll_at(model, x, y, **extras), inside, predicted])


def _summarise(rows: Rows, scored: Floats, level: float, regions: int) -> HeldOut:
    check_range("level", level, 1e-9, 1 - 1e-9)
    check_range("regions", regions, 1, 100)
    nll, inside, predicted = scored
    along = rows.x[0] if len(rows.x) == 1 else predicted
    ordered = np.sort(along)
    # Equal counts, except that equal x stay together.
    places = ordered[np.arange(1, regions) * len(along) // regions].searchsorted(along, side="right")
    parts = [
        Region(
            float(along[part].min()),
            float(along[part].max()),
            int(part.sum()),
            float(inside[part].mean()),
            float(nll[part].mean()),
        )
        for part in (places == place for place in np.unique(places))
    ]
    return HeldOut(
        len(nll), float(nll.sum()), float(nll.mean()), level, float(inside.mean()), parts, rows.line_up(nll)
    )


@quietly()
def held_out(
    model: AnyFit,
    x: ArrayLike,
    y: ArrayLike,
    *,
    level: float = 0.95,
    regions: int = 3,
    weights: ArrayLike | None = None,
    groups: Labels | None = None,
) -> HeldOut:
    """Score a fit on new points: their NLL, and the coverage of `model.interval` by region.

    The regions hold equal counts of points, along x, or along the prediction if there are several predictors.
    """
    if len(model.group_labels) > 1 and groups is None:
        raise InputError("groups", "the fit has groups, so each held-out point needs one too")
    rows = Rows.read(model.names.select(x), y, weights, groups)
    if isinstance(model, DiscreteFit):
        model.noise.refuse_scale(weights=weights)
        model.noise.check(rows.line_up(rows.y))
    return _summarise(rows, _score_points(model, rows, slice(None), level), level, regions)


@quietly()
def cross_validate(
    fitter: Callable[..., AnyFit],
    x: ArrayLike,
    y: ArrayLike,
    *,
    folds: int = FOLDS,
    seed: int = 0,
    level: float = 0.95,
    regions: int = 3,
    weights: ArrayLike | None = None,
    groups: Labels | None = None,
) -> HeldOut:
    """`held_out` with no second data set: each row is scored by `fitter(x, y)` on the other folds.

    The folds depend only on the seed and the number of rows, so models of the same data share them.
    Any `weights` and `groups` reach `fitter` as keyword arguments.
    """
    check_range("folds", folds, 2, math.inf)
    rows = Rows.read(x, y, weights, groups)
    n = len(rows.y)
    fold_of = random_folds(n, folds, seed)
    scored = np.empty((3, n))
    for fold in range(min(folds, n)):
        out = fold_of == fold
        try:
            model = fitter(rows.x[:, ~out].T, rows.y[~out], **_extras(rows, ~out))
            if rows.groups and model.group_labels != rows.groups.labels:
                raise InputError("groups", "a group has no rows left to fit its shift to")
        except InputError as error:
            if error.field not in ("x", "y", "degree", "log_scale_degree", "groups"):
                raise
            # A fault of the whole data set is reported as such, with the user's own row numbers.
            fitter(
                x,
                y,
                **{
                    name: given
                    for name, given in (("weights", weights), ("groups", groups))
                    if given is not None
                },
            )
            cause = error.naming("one of the rows") if isinstance(error, RowError) else error.message
            raise InputError(error.field, f"once some rows are held out, {cause}") from None
        scored[:, out] = _score_points(model, rows, out, level)
    return _summarise(rows, scored, level, regions)
