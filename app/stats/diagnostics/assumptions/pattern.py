"""Outliers can look like a bend, and a bend like outliers. This settles which the residuals show."""

from dataclasses import dataclass, replace

from whysquared.stats.diagnostics.assumptions.curve import check_curve, check_prior
from whysquared.stats.diagnostics.assumptions.evidence import Check, cannot_tell
from whysquared.stats.diagnostics.assumptions.outliers import REMOTE, remoteness
from whysquared.stats.diagnostics.assumptions.residuals import SIGNIFICANCE, Residuals
from whysquared.stats.diagnostics.wording import MAX_NAMED_ROWS


@dataclass(frozen=True)
class Pattern:
    """`noise` is what the later checks judge. If `outliers_stand`, no bend explains the outliers away."""

    curve: Check
    noise: Residuals
    outliers_stand: bool


def find_pattern(whole: Residuals) -> Pattern:
    if not whole.has_noise:
        return Pattern(cannot_tell("curve", "all but a few rows lie exactly on one curve"), whole, True)
    found = _bend_or_outliers(whole)
    if whole.fit.prior_sd and (prior := check_prior(whole)).state == "broken":
        noise = replace(found.noise, faults=("the pull of the prior", *found.noise.faults))
        return replace(found, curve=prior, noise=noise)
    return found


def _bend_or_outliers(whole: Residuals) -> Pattern:
    """A bend is real if the other rows show it too. Outliers very far out in x are set aside."""
    curve, bent = check_curve(whole)
    rows, is_broken = whole.outliers, curve.state == "broken"
    distance = remoteness(whole.basis, rows) if len(rows) else 0.0
    is_far = distance > 2 * REMOTE
    # A changing spread makes many rows look like outliers, so only a few can explain a bend away.
    if not (is_far or (is_broken and 0 < len(rows) <= max(MAX_NAMED_ROWS, whole.n // 20))):
        return Pattern(curve, bent, False)
    rest = whole.rest
    if not rest.has_noise:
        return Pattern(curve, bent, True)
    rest_curve, rest_bent = check_curve(rest)
    if rest_curve.state == "broken":
        return Pattern(curve, bent, False) if is_broken else Pattern(rest_curve, rest_bent, True)
    # A bend that was measured without the outliers is not their doing.
    if not is_broken or curve.rows:
        return Pattern(rest_curve, rest, True) if is_far else Pattern(curve, bent, True)
    stand = distance > REMOTE or whole.suspects.p < SIGNIFICANCE / 10
    doubt = f"This may be caused by {whole.named(rows)} alone, as the other rows do not show it clearly."
    advice = f"Look at {'those rows' if len(rows) > 1 else 'that row'} before you change the curve."
    doubted = replace(curve.with_judgement(f"{doubt} {advice}"), rows=list(rest.aside))
    fits_better = rest.plain.dot(rest.plain) / rest.freedom < bent.plain.dot(bent.plain) / bent.freedom
    if is_far:
        return Pattern(replace(doubted, state="unclear", summary=rest_curve.summary), rest, True)
    if stand and fits_better:
        return Pattern(replace(doubted, state="unclear"), whole, True)
    return Pattern(doubted, bent, stand)
