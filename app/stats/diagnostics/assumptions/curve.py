"""Whether the residuals follow a bend that the model's curve lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from scipy.special import fdtrc

from whysquared.stats.arrays import Floats, Indices, project_out, squared_lengths
from whysquared.stats.diagnostics.assumptions.evidence import (
    BOUND,
    Check,
    Evidence,
    Words,
    cannot_tell,
    conclude,
)
from whysquared.stats.diagnostics.assumptions.independence import despite_correlation
from whysquared.stats.diagnostics.assumptions.residuals import SIGNIFICANCE, Residuals, midranks, orthonormal
from whysquared.stats.formatting import listed, power_name

# A bend matters once it explains this share of the residuals' variation.
LIMIT = 0.06
MAX_WAVES = 10
INTERCEPT = "an intercept"
SLOPES = "a separate slope for each group"
WAVES = "smooth waves"
# A bend that explains this share is real even if the noise is a random walk, and it hides other faults.
DOMINANT_SHARE = 0.9


@dataclass(frozen=True)
class Bend:
    """Orthonormal `columns` that the model lacks. `terms` names them, and `what` names the shape they add.

    `weight` is its share of the chance of a false alarm. `square` is the raw column, if it is one square.
    """

    what: str
    terms: str
    advice: str
    columns: Floats
    weight: float
    square: Floats | None


@dataclass(frozen=True)
class BendTest:
    """`plain_p` takes the noise as independent, and `worst_p` as correlated as it could plausibly be."""

    bend: Bend
    p: float
    size: float
    bound: float
    plain_p: float
    worst_p: float

    @property
    def is_broken(self) -> bool:
        return self.p < SIGNIFICANCE and self.size >= LIMIT


def _powers(values: Floats, degree: int) -> Floats:
    low, high = values.min(), values.max()
    return chebvander((values - low) / ((high - low) or 1.0) * 2 - 1, degree).T


def _bends(sample: Residuals) -> Iterator[Bend]:
    fit, x, names, degree = sample.fit, sample.x, sample.x_names, sample.fit.degree
    usual = "a higher degree" if len(x) == 1 or not degree else "adding the square of a predictor"

    def bend(
        what: str, terms: str, columns: Floats, weight: float = 1, advice: str = "", is_square: bool = False
    ) -> Bend:
        columns = columns * (sample.scales.min() / sample.scales)
        square = columns[-1] if is_square else None
        return Bend(what, terms, advice or usual, orthonormal(columns, sample.basis), weight, square)

    def next_powers(name: str, count: int) -> str:
        powers = [power_name(name, degree + 1 + step) for step in range(count)]
        return listed(powers if fit.intercept else [INTERCEPT, *powers])

    if not fit.intercept:
        yield bend(INTERCEPT, INTERCEPT, np.ones((1, sample.n)), 2, "a model with an intercept")
    # With an intercept, the lower powers are in the model already.
    first = degree + 1 if fit.intercept else 0
    kind = "a bend" if degree == 1 else "a further bend" if degree else "a trend"
    for name, values in zip(names, x, strict=True):
        columns = _powers(values, degree + 1)[first:]
        yield bend(f"{kind} along {name}", next_powers(name, 1), columns, 3 / len(x), is_square=first == 2)
    if len(x) == 1:
        what, along = f"{kind} along {names[0]}", x[0]
        yield bend(what, next_powers(names[0], 2), _powers(along, degree + 2)[first:])
    else:
        what, along = "a bend along the fitted values", sample.fitted
        square = _powers(along, 2)[2:] if fit.intercept else along[None] ** 2
        yield bend(what, "the square of the fitted values", square, 2, is_square=True)
    if sample.groups is not None and degree and len(x) == 1:
        members = sample.groups == np.arange(1, sample.groups.max() + 1)[:, None]
        yield bend(SLOPES, SLOPES, members * _powers(x[0], 1)[1], 3, "fitting each group separately")
    if (waves := min(MAX_WAVES, max(sample.freedom // 6, min(4, sample.freedom // 4)))) > 2:
        # Chebyshev polynomials of a cosine are waves. They follow ranks, so uneven x does not matter.
        flexible = chebvander(np.cos(np.pi * midranks(along)), degree + waves).T[1:]
        yield bend(what, WAVES, np.vstack((flexible[degree:], _powers(along, degree + 2)[first:])))


def _test(bend: Bend, sample: Residuals, tries: float) -> BendTest:
    """An F-test, made more cautious if the noise is correlated, or is wider where the bend has leverage."""
    values, count = sample.winsorised, len(bend.columns)
    freedom = sample.freedom - count
    coefficients = bend.columns.dot(values)
    left = values - coefficients.dot(bend.columns)
    explained, variance = coefficients.dot(coefficients), left.dot(left) / freedom
    # The coefficients' variance is taken as the larger of the usual estimate and the robust (HC2) one.
    added_leverage = squared_lengths(bend.columns)
    squares = left * left / np.maximum(1 - sample.leverage - added_leverage, 1e-6)
    local = np.fmax(variance, added_leverage.dot(squares) / count)
    # Any columns explain something by chance, and that part is taken off, as in adjusted R².
    share = max(float(1 - variance * sample.freedom / values.dot(values)), 0.0)
    most = (np.sqrt(max(explained - (count - 1) * local, 0)) + BOUND * np.sqrt(local)) ** 2
    bound = max(share, float(most / (most + variance * freedom)))
    p = plain_p = worst_p = tries * float(fdtrc(count, freedom, explained / count / local))
    if p < 0.05 and share < DOMINANT_SHARE:
        for _, order in sample.orders:
            cautious_p, is_correlated = despite_correlation(sample, bend.columns, order)
            worst_p = max(worst_p, tries * cautious_p)
            if is_correlated:
                p = max(p, tries * cautious_p)
    return BendTest(bend, p, share, bound, plain_p, worst_p)


def check_curve(sample: Residuals) -> tuple[Check, Residuals]:
    """Also returns the residuals with the bend allowed for, if the curve is broken."""
    bends = [bend for bend in _bends(sample) if 0 < len(bend.columns) <= sample.freedom - 3]
    if not bends:
        cause = f"there are too few different values of {listed(sample.x_names)} to show a bend"
        return cannot_tell("curve", cause), sample
    total = sum(bend.weight for bend in bends)
    tests = [_test(bend, sample, total / bend.weight) for bend in bends]
    strongest = min(tests, key=lambda test: (test.p, -test.size))
    # A reader can add named terms to the model, so those are reported if they show the fault too.
    named = min(tests, key=lambda test: (test.bend.terms == WAVES, test.p, -test.size))
    found = named if named.is_broken or strongest.p >= 0.05 else strongest
    evidence = Evidence(min(found.p, 1.0), found.size, max(test.bound for test in tests), LIMIT, True)
    words, shown = _words(found, sample)
    check = conclude("curve", evidence, words, shown)
    if check.state == "unclear" and found.plain_p < SIGNIFICANCE <= found.p:
        doubt = "This may be real, but neighbouring residuals are correlated, and that can also cause it."
        check = replace(check.with_judgement(f"{doubt} {words.advice}"), summary=words.broken)
    if check.state != "broken":
        return check, sample
    richest = max(bends, key=lambda bend: len(bend.columns))
    columns = _sufficient(strongest.bend, richest, sample)
    faults = ["the bend" if sample.fit.degree else "the trend"]
    if strongest.bend.terms in (SLOPES, INTERCEPT):
        faults = [strongest.bend.terms]
        if len(columns) > len(strongest.bend.columns):
            faults.append("a bend")
    return check, replace(sample.bent(columns, faults), unbent=sample if strongest.worst_p >= 0.1 else None)


def _words(found: BendTest, sample: Residuals) -> tuple[Words, Residuals]:
    bend, noise = found.bend, sample.fit.noise

    def fall_in_sse(shown: Residuals, rows: Indices) -> float:
        left = project_out(shown.z, shown.basis)
        explained = orthonormal(bend.columns[:, rows], shown.basis).dot(left)
        return float(np.nan_to_num(explained.dot(explained) / left.dot(left)))

    share, shown = fall_in_sse(sample, np.arange(sample.n)), sample
    if (share < LIMIT) != (found.size < LIMIT):
        tested = np.sum(bend.columns.dot(sample.winsorised) ** 2) / sample.winsorised.dot(sample.winsorised)
        share, shown = sample.measure(fall_in_sse, float(tested), max(0.03, tested / 2))
    terms = bend.terms
    if terms == WAVES:
        terms = f"a flexible curve with {len(bend.columns)} more coefficients"
    sse = _sse_name(sample)
    sse += "" if noise.quadratic and not sample.fit.prior_sd else " of a least-squares fit"
    pattern = f"the residuals show {bend.what} that the model lacks"
    if bend.terms == SLOPES:
        pattern = "the residuals show that the groups have different slopes"
    elif bend.square is not None:
        way = "upwards" if bend.square.dot(sample.winsorised) > 0 else "downwards"
        pattern = f"the residuals curve {way} at both ends of {bend.what.removeprefix('a bend along ')}"
    also = "Correlated noise could also cause it. " if found.p < SIGNIFICANCE <= found.worst_p else ""
    return Words(
        f"adding {terms} would lower the {sse} by {_percent(share)}",
        "a missing bend that is large enough to matter",
        f"{also}Try {bend.advice}.",
        pattern,
        "the residuals show no clear bend",
        "the residuals show no bend large enough to matter",
    ), shown


def check_prior(sample: Residuals) -> Check:
    """Whether a prior holds the curve so far away that the model's own columns show in the residuals."""
    pulls, k = sample.fit.noise.slope(sample.z), len(sample.basis)
    share = min(float(np.sum(sample.basis.dot(pulls) ** 2) / pulls.dot(pulls)), 1 - 1e-12)
    p = float(fdtrc(k, sample.freedom, share / k / (1 - share) * sample.freedom))
    pattern = "the prior holds the curve away from the data"
    left = project_out(sample.z, sample.basis)
    fall = _percent(1 - left.dot(left) / sample.z.dot(sample.z))
    seen = f"{pattern}, and least squares with no prior would lower the {_sse_name(sample)} by {fall}"
    words = Words(seen, "", "Try a wider prior.", pattern, "", "")
    return conclude("curve", Evidence(p, share, share, LIMIT), words, sample)


def _sufficient(bend: Bend, richest: Bend, sample: Residuals) -> Floats:
    """The bend's columns, and the richest ones too if they clearly explain still more."""
    further = orthonormal(richest.columns, np.vstack((sample.basis, bend.columns)))
    left = project_out(sample.winsorised, bend.columns)
    explained = (further.dot(left) ** 2).sum()
    freedom = sample.freedom - len(bend.columns) - len(further)
    if len(further) and freedom > 5:
        f = explained / len(further) / ((left.dot(left) - explained) / freedom)
        if fdtrc(len(further), freedom, f) < 0.05:
            return np.vstack((bend.columns, further))
    return bend.columns


def _sse_name(sample: Residuals) -> str:
    return "SSE" if sample.has_one_scale else "weighted SSE"


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
