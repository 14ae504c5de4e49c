"""Whether the residuals follow a bend that the model's curve lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from scipy.special import fdtrc

from whysquared.stats.arrays import Floats, squared_lengths
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    SIGNIFICANCE,
    Check,
    Evidence,
    Limits,
    Words,
    cannot_tell,
    conclude,
)
from whysquared.stats.diagnostics.assumptions.independence import despite_correlation
from whysquared.stats.diagnostics.assumptions.residuals import Residuals, orthonormal, positions

# Sizes are shares of the residuals' variation.
LIMITS = Limits(slight=0.02, matters=0.06)
MAX_WAVES = 10
# Even a random walk seldom lets a bend explain this share, and a bend so large hides the noise.
DOMINANT_SHARE = 0.9


@dataclass(frozen=True)
class Bend:
    """Orthonormal `columns` that the model lacks. `square` is the raw one, if they are a single square."""

    what: str
    columns: Floats
    weight: float = 1.0
    square: Floats | None = None


@dataclass(frozen=True)
class BendTest:
    """`plain_p` takes the noise as independent, and `worst_p` as correlated as it could plausibly be."""

    bend: Bend
    p: float
    size: float
    bound: float
    plain_p: float
    worst_p: float


def _powers(values: Floats, degree: int) -> Floats:
    low, high = values.min(), values.max()
    return chebvander((values - low) / ((high - low) or 1.0) * 2 - 1, degree).T


def _bends(sample: Residuals) -> Iterator[Bend]:
    fit, x, names = sample.fit, sample.x, sample.x_names

    def bend(what: str, columns: Floats, weight: float = 1.0, is_square: bool = False) -> Bend:
        columns = columns * (sample.scales.min() / sample.scales)
        return Bend(what, orthonormal(columns, sample.basis), weight, columns[-1] if is_square else None)

    if not fit.intercept:
        yield bend("an intercept", np.ones((1, sample.n)), 2)
    # With an intercept, the lower powers are in the model already.
    first = (fit.degree + 1) * fit.intercept
    kind = "a bend" if fit.degree == 1 else "a further bend" if fit.degree else "a trend"
    for name, values in zip(names, x, strict=True):
        yield bend(f"{kind} along {name}", _powers(values, fit.degree + 1)[first:], 3 / len(x), first == 2)
    if len(x) == 1:
        what, along = f"{kind} along {names[0]}", x[0]
        yield bend(what, _powers(along, fit.degree + 2)[first:])
    else:
        what, along = "a bend along the fitted values", sample.fitted
        yield bend(what, _powers(along, 2)[2:], 2, is_square=True)
    if sample.groups is not None and fit.degree and len(x) == 1:
        members = sample.groups == np.arange(1, sample.groups.max() + 1)[:, None]
        yield bend("a separate slope for each group", members * _powers(x[0], 1)[1])
    if (waves := min(MAX_WAVES, max(sample.freedom // 6, min(4, sample.freedom // 4)))) > 2:
        # Chebyshev polynomials of a cosine are waves. They follow ranks, so uneven x does not matter.
        flexible = chebvander(np.cos(np.pi * positions(along)), fit.degree + waves).T[1:]
        yield bend(what, np.vstack((flexible[fit.degree :], _powers(along, fit.degree + 2)[first:])))


def _test(bend: Bend, sample: Residuals, tries: float) -> BendTest:
    """An F-test, made more cautious if the noise is correlated, or wider where the bend is free to move."""
    values, count, freedom = sample.tamed, len(bend.columns), sample.freedom - len(bend.columns)
    shares = bend.columns.dot(values)
    left = values - shares.dot(bend.columns)
    explained, variance = shares.dot(shares), left.dot(left) / freedom
    reach = squared_lengths(bend.columns)
    local = np.fmax(variance, reach.dot(left * left / np.maximum(1 - sample.leverage - reach, 1e-6)) / count)
    # Any columns explain something by chance, and that part is taken off, as in adjusted R².
    share = max(float(1 - variance * sample.freedom / values.dot(values)), 0.0)
    most = (np.sqrt(max(explained - (count - 1) * local, 0)) + BOUND * np.sqrt(local)) ** 2
    bound = max(share, float(most / (most + variance * freedom)))
    p = plain_p = worst_p = tries * float(fdtrc(count, freedom, explained / count / local))
    for _, order in sample.orders if p < 0.05 and share < DOMINANT_SHARE else ():
        cautious_p, is_correlated = despite_correlation(sample, bend.columns, order)
        worst_p = max(worst_p, tries * cautious_p)
        p = max(p, tries * cautious_p * is_correlated)
    return BendTest(bend, p, share, bound, plain_p, worst_p)


def check_curve(sample: Residuals) -> tuple[Check, Residuals]:
    """Also returns the residuals with the bend allowed for, if the curve is broken."""
    bends = [bend for bend in _bends(sample) if 0 < len(bend.columns) <= sample.freedom - 3]
    if not bends:
        return cannot_tell("curve", "there are too few different x values to show a bend"), sample
    total = sum(bend.weight for bend in bends)
    tests = [_test(bend, sample, total / bend.weight) for bend in bends]
    found = min(tests, key=lambda test: (test.p, -test.size))
    bend, values = found.bend, sample.tamed
    evidence = Evidence(min(found.p, 1.0), found.size, max(test.bound for test in tests), LIMITS)
    pattern = f"the residuals show {bend.what} that the model lacks"
    if bend.square is not None:
        way = "upwards" if bend.square.dot(values) > 0 else "downwards"
        pattern = f"the residuals curve {way} at both ends of {bend.what.removeprefix('a bend along ')}"
    words = Words(
        f"adding {bend.what} would explain {_percent(found.size)} of the variation in the residuals",
        f"a missing bend that explains {LIMITS.matters:.0%} or more",
        pattern,
        "the residuals show no clear bend",
        "the residuals show no bend large enough to matter",
    )
    check = conclude("curve", evidence, words, sample.allowances)
    if check.state == "unclear" and found.plain_p < SIGNIFICANCE <= found.p:
        doubt = (
            "But neighbouring residuals are correlated, and correlated noise can make such a bend by chance."
        )
        check = replace(check.ending(doubt), summary=pattern)
    if check.state != "broken":
        return check, sample
    richest = max(bends, key=lambda bend: len(bend.columns))
    bent = sample.bent(_sufficient(bend, richest, sample, values))
    return check, replace(bent, unbent=sample if found.worst_p >= 0.1 else None)


def check_prior(sample: Residuals) -> Check:
    """Whether a prior holds the curve so far away that the model's own columns show in the residuals."""
    pulls, k = sample.fit.noise.slope(sample.z), len(sample.basis)
    share = min(float(np.sum(sample.basis.dot(pulls) ** 2) / pulls.dot(pulls)), 1 - 1e-12)
    p = float(fdtrc(k, sample.freedom, share / k / (1 - share) * sample.freedom))
    pattern = "the prior holds the curve away from the data"
    seen = f"{pattern}, which accounts for {_percent(share)} of the variation in the residuals"
    return conclude("curve", Evidence(p, share, share, LIMITS), Words(seen, "", pattern, "", ""))


def _sufficient(bend: Bend, richest: Bend, sample: Residuals, values: Floats) -> Floats:
    """The bend's columns, and the richest ones too if they clearly explain still more."""
    further = orthonormal(richest.columns, np.vstack((sample.basis, bend.columns)))
    left = values - bend.columns.dot(values).dot(bend.columns)
    explained, freedom = (further.dot(left) ** 2).sum(), sample.freedom - len(bend.columns) - len(further)
    if len(further) and freedom > 5:
        f = explained / len(further) / ((left.dot(left) - explained) / freedom)
        if fdtrc(len(further), freedom, f) < 0.05:
            return np.vstack((bend.columns, further))
    return bend.columns


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
