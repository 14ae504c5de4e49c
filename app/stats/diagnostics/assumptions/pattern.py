"""Outliers can look like a bend, and a bend like outliers. This settles which the residuals show."""

from dataclasses import dataclass, replace

from whysquared.stats.diagnostics.assumptions.curve import check_curve, check_prior
from whysquared.stats.diagnostics.assumptions.evidence import SIGNIFICANCE, Check, cannot_tell
from whysquared.stats.diagnostics.assumptions.outliers import REMOTE, remoteness
from whysquared.stats.diagnostics.assumptions.residuals import Residuals
from whysquared.stats.diagnostics.wording import NameRow, named_rows


@dataclass(frozen=True)
class Pattern:
    """`noise` is what the later checks judge. If `outliers_stand`, no bend explains the outliers away."""

    curve: Check
    noise: Residuals
    outliers_stand: bool


def find_pattern(whole: Residuals, name_row: NameRow) -> Pattern:
    if not whole.has_noise:
        return Pattern(cannot_tell("curve", "all but a few rows lie exactly on one curve"), whole, True)
    found = _bend_or_outliers(whole, name_row)
    if whole.fit.prior_sd and (prior := check_prior(whole)).state == "broken":
        noise = replace(found.noise, faults=("the pull of the prior", *found.noise.faults))
        return replace(found, curve=prior, noise=noise)
    return found


def _bend_or_outliers(whole: Residuals, name_row: NameRow) -> Pattern:
    """A bend is real if the other rows show it too. Outliers very far out in x are set aside."""
    curve, bent = check_curve(whole)
    rows, is_broken = whole.outliers, curve.state == "broken"
    distance = remoteness(whole.basis, rows) if len(rows) else 0.0
    is_far = distance > 2 * REMOTE
    if not (is_far or (is_broken and len(rows))):
        return Pattern(curve, bent, False)
    rest = whole.without(rows, named_rows(whole.row_numbers(rows), name_row))
    if not rest.has_noise:
        return Pattern(curve, bent, True)
    rest_curve, rest_bent = check_curve(rest)
    if rest_curve.state == "broken":
        return Pattern(curve, bent, False) if is_broken else Pattern(rest_curve, rest_bent, True)
    if not is_far:
        return Pattern(curve, bent, distance > REMOTE or whole.suspects.p < SIGNIFICANCE / 10)
    if is_broken:
        finding = f"The residuals show a bend, but it comes only from {rest.aside}, far from the others in x."
        rest_curve = replace(rest_curve, state="unclear", finding=finding)
    return Pattern(rest_curve, rest, True)
