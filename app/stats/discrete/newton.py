"""Newton's method for the coefficients, which for these models is iteratively reweighted least squares."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from whysquared.stats.arrays import Floats, cross, max_abs, quietly, systematic_sample
from whysquared.stats.discrete.families import Discrete

MAX_STEPS = 150
# The error left in η is at most the last step times the drift since the Hessian was computed.
MAX_ERROR = 1e-10
# Where η is huge, rounding keeps the steps from ever getting so small, and this share of η serves.
TOLERANCE = 1e-7
# A block of this many rows stays in the processor's cache, and a fit to so many is a good start for more.
BLOCK = 8192
# The Hessian is kept until η has moved this far, which changes it by the same share.
MAX_DRIFT = 0.02
# Curvature changes by at most a factor e^d when η moves by d, so a step below this always lowers the loss.
SAFE_STEP = 1.5
# Data that overlap by less than this share of their range count as separated.
LEAST_OVERLAP = 1e-11


def blocks(n: int) -> list[slice]:
    """Working through a large table in blocks is several times faster, because it allocates little memory."""
    return [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]


@dataclass(frozen=True)
class Objective:
    """The NLL of y when η is θ · `columns`, plus ½ Σ `precision` θ² for a prior."""

    family: Discrete
    columns: Floats
    y: Floats
    precision: Floats

    def value(self, theta: Floats, eta: Floats) -> float:
        """Up to a constant."""
        return float(self.family.deviance(self.y, eta).sum() + self.precision.dot(theta * theta)) / 2

    def derivatives(self, eta: Floats, factor: Floats | None = None) -> tuple[Floats, Floats]:
        """The NLL's gradient, and the upper triangle R for which RᵀR is the Hessian, unless that is given."""
        gradient, hessian = np.zeros(len(self.columns)), np.diag(self.precision)
        for rows in blocks(len(eta)):
            columns, (slopes, curvatures) = (
                self.columns[:, rows],
                self.family.derivatives(self.y[rows], eta[rows]),
            )
            gradient += columns.dot(slopes)
            if factor is None:
                hessian += cross(columns * curvatures, columns)
        return gradient, self._factorised(hessian, eta) if factor is None else factor

    def _factorised(self, hessian: Floats, eta: Floats) -> Floats:
        factor: Floats
        factor, failed = dpotrf(hessian)
        if failed or (factor.diagonal() ** 2 < 1e-5 * hessian.diagonal()).any():
            # Forming the Hessian squares the condition number, and QR does not.
            roots = np.sqrt(self.family.derivatives(self.y, eta)[1])
            rows = np.vstack([(self.columns * roots).T, np.diag(np.sqrt(self.precision))])
            factor = np.asarray(np.linalg.qr(rows, mode="r"))
        return factor

    def start(self) -> Floats:
        """The fit to a sample of the rows, or else weighted least squares on a guess of each η."""
        if len(self.y) > 3 * BLOCK:
            rows = systematic_sample(len(self.y), BLOCK)
            theta = minimise(replace(self, columns=self.columns[:, rows], y=self.y[rows])).theta
            if theta is not None and max_abs(theta.dot(self.columns)) < 20:
                return theta
        mean = self.family.first_guess(self.y)
        eta, weights = self.family.link(mean), self.family.variance(mean)
        gradient, factor = self.derivatives(eta)
        guess: Floats = dpotrs(factor, self.columns.dot(weights * eta) - gradient)[0]
        # Rows of little weight can be overshot by far.
        return guess if guess.dot(self.columns).max() < eta.max() + 10 else np.zeros(len(guess))

    def gains(self, change: Floats) -> Floats:
        """Positive where moving η by ever larger multiples of `change` takes the row's loss to 0."""
        at_top = np.where(self.y == self.family.largest, change, -np.abs(change))
        return np.where(self.y == 0, -change, at_top)


@dataclass(frozen=True)
class Search:
    """`theta` is None if no minimum was found. `gains` are then given if it is certain that none exists."""

    theta: Floats | None
    gains: Floats | None = None


@quietly()
def minimise(objective: Objective, start: Floats | None = None) -> Search:
    """With separated data the steps settle on a direction that harms no row, which proves the separation."""
    columns, has_prior = objective.columns, objective.precision.any()
    theta = objective.start() if start is None else start
    eta = theta.dot(columns)
    factor, drift = None, 0.0
    for count in range(MAX_STEPS):
        if drift > MAX_DRIFT:
            factor, drift = None, 0.0
        gradient, factor = objective.derivatives(eta, factor)
        step = -dpotrs(factor, gradient + objective.precision * theta)[0]
        change = step.dot(columns)
        size = max_abs(change)
        if not np.isfinite(size):
            break
        drift += size
        if size * drift < MAX_ERROR or (count > 5 and max_abs(change / (1 + np.abs(eta))) < TOLERANCE):
            return Search(theta + step)
        if count > 5 and not has_prior:
            for gains in (objective.gains(eta), objective.gains(change)):
                if gains.min() > -LEAST_OVERLAP * gains.max():
                    return Search(None, gains)
        if size > SAFE_STEP:
            step *= _share(objective, theta, eta, step, change)
        theta = theta + step
        np.dot(theta, columns, out=eta)
    return Search(None)


def _share(objective: Objective, theta: Floats, eta: Floats, step: Floats, change: Floats) -> float:
    """Halves a long step until it does not raise the loss by more than rounding."""
    share, size, before = 1.0, max_abs(change), objective.value(theta, eta) * (1 + 1e-13)
    while (
        share * size > SAFE_STEP and not objective.value(theta + share * step, eta + share * change) <= before
    ):
        share /= 2
    return share
