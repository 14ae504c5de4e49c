"""Whether the residuals are as wide as the model's scale says, in every part of the data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, fdtrc, ndtri

from whysquared.stats.arrays import Floats, Indices, typical_size
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Words,
    bonferroni,
    cannot_tell,
    conclude,
    variance_inflation,
)
from whysquared.stats.diagnostics.assumptions.residuals import CAP, Residuals, midranks
from whysquared.stats.diagnostics.wording import compared
from whysquared.stats.formatting import format_number, listed
from whysquared.stats.solvers.scale import best_scale

# These ratios of spread matter: between two parts of the data, and between residuals and an assumed scale.
LIMIT, SCALE_LIMIT = 1.5, 1.25
# A possible change in spread is divided out from this ratio.
SLIGHT = 1.25
# A steady trend is the usual fault, so it gets this share of the chance of a false alarm.
TREND_SHARE = 0.7
# The standard deviation of a Gaussian residual's size, over its mean.
GAUSSIAN_VARIATION = math.sqrt(math.pi / 2 - 1)


@dataclass(frozen=True)
class Division:
    """Numbers each row's part of the data. `position` is its rank, unless the parts are groups."""

    growth: str
    parts: Indices
    labels: list[str]
    position: Floats | None = None


def _thirds(values: Floats, name: str, growth: str) -> Division:
    position = midranks(values)
    labels = [f"in the {level} third of {name}" for level in ("lowest", "middle", "highest")]
    parts = (3 * position).astype(np.intp)
    if np.count_nonzero(np.bincount(parts)) == 2:
        parts = 2 * (parts > parts.min())
        labels = [f"at the {level} values of {name}" for level in ("lower", "middle", "higher")]
    return Division(growth, parts, labels, position)


def _divisions(sample: Residuals) -> Iterator[Division]:
    for name, values in zip(sample.x_names, sample.x, strict=True):
        yield _thirds(values, name, f"{name} grows")
    if len(sample.x) > 1 or sample.groups is not None:
        yield _thirds(sample.fitted, "the fitted values", "the fitted value grows")
    if sample.fit.weights is not None:
        yield _thirds(sample.fit.weights[sample.rows], "the weights", "the weight grows")
    if sample.groups is not None:
        yield Division("", sample.groups, [f"in the group {label}" for label in sample.fit.group_labels])


def _width(sizes: Floats) -> tuple[float, float]:
    """The mean size with extremes pulled in, and the variance of its logarithm."""
    sizes = np.minimum(sizes, CAP * typical_size(sizes))
    mean = float(sizes.mean())
    return mean, max(float(sizes.std()) / (mean or 1.0), GAUSSIAN_VARIATION) ** 2 / len(sizes)


def _p_value(division: Division, rows: Indices, scores: Floats, inflation: float) -> float:
    """Fligner and Killeen's scores, tested for a difference between parts and for a trend."""
    n, parts, total = len(scores), division.parts[rows], scores.dot(scores)
    counts = np.bincount(parts)
    count = np.count_nonzero(counts) - 1
    between = (np.bincount(parts, scores) ** 2 / np.maximum(counts, 1)).sum()
    p = float(
        fdtrc(count, n - count - 1, between / inflation / count / max(total - between, 0) * (n - count - 1))
    )
    if division.position is None or count == 1:
        return p
    position = division.position[rows] - division.position[rows].mean()
    trend = position.dot(scores) ** 2 / position.dot(position)
    return min(
        p / (1 - TREND_SHARE),
        float(fdtrc(1, n - 2, trend / inflation / (total - trend) * (n - 2))) / TREND_SHARE,
    )


def _test(
    division: Division, rows: Indices, sizes: Floats, scores: Floats, inflation: float
) -> tuple[Evidence, int, int] | None:
    """The evidence, and the widest and the narrowest part."""
    parts = division.parts[rows]
    usable = np.flatnonzero(np.bincount(parts) > 2)
    if len(usable) < 2:
        return None
    widths, variances = np.array([_width(sizes[parts == part]) for part in usable]).T
    ratios = np.nan_to_num(widths[:, None] / widths, nan=1.0, posinf=np.inf)
    bound = (ratios * np.exp(BOUND * np.sqrt(inflation * (variances[:, None] + variances)))).max()
    evidence = Evidence(
        _p_value(division, rows, scores, inflation),
        float(ratios.max()),
        float(bound),
        LIMIT,
        is_adjusted=True,
    )
    narrowest, *_, widest = usable[widths.argsort()]
    return evidence, widest, narrowest


def _factors(division: Division, sizes: Floats) -> Floats:
    """Each row's share of the spread: by group, or interpolated between stretches of its position."""
    position, count = division.position, min(max(len(sizes) // 12, 3), 20)
    parts = division.parts if position is None else (count * position).astype(np.intp)
    used, index, counts = np.unique(parts, return_inverse=True, return_counts=True)
    widths = np.array([_width(sizes[parts == part])[0] for part in used])
    widths = np.where((widths > 0) & (counts > 2), widths / sizes.mean(), 1.0)
    factors: Floats = widths[index]
    if position is not None:
        factors = np.exp(np.interp(position, np.bincount(index, position) / counts, np.log(widths)))
    return factors


def _compare_parts(sample: Residuals, correlation: float) -> tuple[Check, Residuals]:
    rows = sample.informative
    every_size = np.abs(sample.leverage_adjusted - float(np.median(sample.leverage_adjusted[rows])))
    sizes = every_size[rows]
    scores = ndtri((1 + midranks(sizes)) / 2)
    scores -= scores.mean()
    # Many coefficients tie the residuals to one another, much as correlated noise does.
    inflation = variance_inflation(correlation**2) * max(1, (sample.n - 2) / sample.freedom)
    tried = ((_test(each, rows, sizes, scores, inflation), each) for each in _divisions(sample))
    tests = [(*test, each) for test, each in tried if test]
    if not tests:
        return cannot_tell("spread", f"too few rows differ in {listed(sample.x_names, 'or')}"), sample
    found, widest, narrowest, division = min(tests, key=lambda test: (test[0].p, -test[0].size))
    evidence = replace(found, p=bonferroni(found.p, len(tests)), bound=max(test[0].bound for test in tests))
    subject, wide, narrow = f"the {sample.noun}", division.labels[widest], division.labels[narrowest]
    pattern = f"{subject} are wider {wide} than {narrow}"
    if division.position is not None and abs(widest - narrowest) == 2:
        pattern = f"{subject} {'fan out' if widest else 'get narrower'} as {division.growth}"

    def log_ratio(shown: Residuals, rows: Indices) -> float:
        parts, count = division.parts[rows], len(division.labels)
        means = np.bincount(parts, np.abs(shown.plain), count) / np.bincount(parts, minlength=count)
        return float(np.nan_to_num(np.log(means[widest] / means[narrowest])))

    seen, shown = sample.measure(log_ratio, float(np.log(found.size)), 0.3)
    varying = "a higher degree for the spread" if sample.fit.scale is None else "a model whose spread varies"
    varying = "fitting each group separately" if division.position is None else varying
    words = Words(
        f"{subject} {wide} are on average {compared(float(np.exp(seen)))} those {narrow}",
        "a change in spread that is large enough to matter",
        f"Try {varying}, or {'weights' if sample.fit.weights is None else 'other weights'}.",
        pattern,
        f"{subject} show no clear change in spread",
        f"{subject} have about the same spread everywhere",
    )
    check = conclude("spread", evidence, words, shown)
    if check.state == "fine" or evidence.p >= 0.05 or found.size < SLIGHT:
        return check, sample
    fault = "the changing spread" if check.state == "broken" else "a possible change in spread"
    rescaled = sample.rescaled(_factors(division, every_size), fault)
    return check, rescaled if rescaled.winsorised.any() else sample


def check_assumed_scale(sample: Residuals) -> Check:
    """The χ² test of known error bars. Other families get the χ² with the same information about scale."""
    fit, noise = sample.fit, sample.fit.noise.with_scale(None)
    z = sample.plain
    ratio = best_scale(noise, z) * math.sqrt(sample.n / sample.freedom)
    grid = noise.quantile((np.arange(200) + 0.5) / 200)
    information = 2.0 if noise.quadratic else float(np.var(grid * noise.slope(grid)))
    freedom = sample.freedom * information / 2
    p = 2 * float(min(tail(freedom, freedom * ratio * ratio) for tail in (chdtr, chdtrc)))
    high, low = ratio * np.sqrt(freedom / chdtri(freedom, [0.95, 0.05]))
    evidence = Evidence(p, max(ratio, 1 / ratio) if ratio else math.inf, max(high, 1 / low), SCALE_LIMIT)
    source = f"the assumed {noise.scale_symbol} implies" if fit.weights is None else "the error bars imply"
    degrees = f"{sample.freedom:,} {'degrees' if sample.freedom > 1 else 'degree'} of freedom"
    chi_square = f" (χ² = {format_number(z.dot(z), 3)} with {degrees})" if noise.quadratic else ""
    words = Words(
        f"the residuals are {compared(ratio)} {source}{chi_square}",
        "a difference that is large enough to matter",
        f"Try estimating {noise.scale_symbol} from the data.",
        f"the residuals are {'larger' if ratio > 1 else 'smaller'} than {source}",
        f"the residuals are not clearly larger or smaller than {source}",
        f"the residuals are about as large as {source}",
    )
    return conclude("spread", evidence, words, sample)


def check_spread(sample: Residuals, correlation: float) -> tuple[Check, Residuals]:
    """Also returns the residuals with a changing spread divided out, if there are signs of one."""
    check, adjusted = _compare_parts(sample, correlation)
    if not sample.fit.scale_is_assumed:
        return check, adjusted
    overall = check_assumed_scale(sample)
    if overall.state == check.state == "broken":
        return replace(check, finding=overall.with_judgement(check.finding).finding), adjusted
    return min(overall, check, key=lambda each: ("broken", "unclear", "fine").index(each.state)), adjusted
