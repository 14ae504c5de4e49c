"""The distributions of y. Each has its canonical link, so the gradient of its loss in η is mean − y."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln, ndtri, pdtr, xlogy

from whysquared.errors import InputError, RowError
from whysquared.stats.arrays import Floats, as_floats, as_pair, quietly
from whysquared.stats.discrete.links import LOG, LOGIT, Link
from whysquared.stats.families.noise import Parameter

# Beyond this, a float soon cannot tell one whole number from the next.
MAX_COUNT = 1e15
_FIELDS = "y", "eta"


@dataclass(frozen=True)
class Discrete(ABC):
    """The probability of each possible y, given its mean. There is no scale: the mean fixes the spread.

    The losses take the linear predictor `eta`, because a mean close to 0 or 1 has already lost digits.
    For a proposed mean, pass `link(mean)`.
    """

    family: ClassVar[str]
    label: ClassVar[str]
    link: ClassVar[Link]
    requirement: ClassVar[str]
    """What every y must be."""
    largest: ClassVar[float]
    """The largest y that the distribution allows."""

    regression: ClassVar[str]
    """What textbooks call a fit of this model."""
    parameters: ClassVar[dict[str, Parameter]] = {}
    """As for a noise family, but these distributions have none."""

    @abstractmethod
    def allows(self, y: Floats) -> NDArray[np.bool_]:
        """Whether each y is a possible value."""

    @abstractmethod
    def _excess(self, y: Floats, eta: Floats) -> Floats:
        """The loss, less the least that any mean could give this y."""

    @abstractmethod
    def least_nll(self, y: Floats) -> Floats:
        """The loss of each y when the mean equals y."""

    @abstractmethod
    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        """The first and second derivatives of each loss in η."""

    @abstractmethod
    def variance(self, mean: Floats) -> Floats: ...

    @abstractmethod
    def cdf(self, y: Floats, mean: Floats) -> Floats:
        """The probability of y or less."""

    @abstractmethod
    def quantile(self, p: float, mean: Floats) -> Floats:
        """The least y whose `cdf` is at least p."""

    @abstractmethod
    def _draw(self, rng: np.random.Generator, mean: Floats) -> ArrayLike: ...

    @abstractmethod
    def first_guess(self, y: Floats) -> Floats:
        """A mean near each y, for which η is finite."""

    def sample(self, rng: np.random.Generator, mean: ArrayLike) -> Floats:
        """One y for each mean."""
        means = as_floats(mean, "mean")
        return np.where(np.isnan(means), np.nan, self._draw(rng, np.nan_to_num(means)))

    def prediction_limit(self, p: float, eta: Floats, errors: Floats) -> Floats:
        """A quantile of a new y, moved outwards to allow for the standard `errors` of η."""
        return self.quantile(p, self.link.inverse(eta + ndtri(p) * errors))

    def check(self, y: Floats, field: str = "y") -> None:
        """Refuses the first impossible y. NaN is a missing value, and passes."""
        if (impossible := ~(self.allows(y) | np.isnan(y))).any():
            others = int(impossible.sum()) - 1
            which = f"{{row}} and {others:,} more do" if others else "{row} does"
            rule = f"a {self.label} model needs every y to be {self.requirement}"
            raise RowError(field, f"{rule}, and {which} not have such a y", int(impossible.argmax()))

    def refuse_scale(self, **settings: object) -> None:
        """Refuses the first of these settings of a noise's scale that is not None."""
        for field, value in settings.items():
            if value is not None:
                cause = f"a {self.label} model has no scale to set, because the mean of y fixes its spread"
                raise InputError(field, cause)

    @quietly()
    def nll(self, y: ArrayLike, eta: ArrayLike) -> Floats:
        """−log of the probability of each y, in nats, with no constant dropped."""
        ys, etas = as_pair(y, eta, _FIELDS)
        return self._excess(ys, etas) + self.least_nll(ys)

    @quietly()
    def deviance(self, y: ArrayLike, eta: ArrayLike) -> Floats:
        """For each y, twice the amount by which `nll` is above `least_nll`."""
        return 2 * self._excess(*as_pair(y, eta, _FIELDS))

    def probability(self, y: ArrayLike, eta: ArrayLike) -> Floats:
        return np.exp(-self.nll(y, eta))

    @quietly()
    def gradient(self, y: ArrayLike, eta: ArrayLike) -> Floats:
        """The derivative of `nll` in η: the mean minus y."""
        return self.derivatives(*as_pair(y, eta, _FIELDS))[0]


@dataclass(frozen=True)
class Bernoulli(Discrete):
    """y is 1 with a probability equal to its mean, and otherwise 0. The loss is the cross-entropy."""

    family, label, link = "bernoulli", "Bernoulli", LOGIT
    regression = "Logistic regression (Bernoulli)"
    requirement, largest = "0 or 1", 1.0

    def allows(self, y: Floats) -> NDArray[np.bool_]:
        allowed: NDArray[np.bool_] = (y == 0) | (y == 1)
        return allowed

    def _excess(self, y: Floats, eta: Floats) -> Floats:
        against = (1 - 2 * y) * eta
        return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))

    def least_nll(self, y: Floats) -> Floats:
        return np.zeros(y.shape)

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # Working with the probability of the other outcome keeps the digits of a confident prediction.
        sign = 2 * y - 1
        other = 1 / (1 + np.exp(sign * eta))
        return -sign * other, other * (1 - other)

    def variance(self, mean: Floats) -> Floats:
        return mean * (1 - mean)

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(y < 0, 0.0, np.where(y < 1, 1 - mean, 1.0))

    def quantile(self, p: float, mean: Floats) -> Floats:
        return np.where(np.isnan(mean), np.nan, 1 - mean < p)

    def _draw(self, rng: np.random.Generator, mean: Floats) -> ArrayLike:
        return rng.random(mean.shape) < mean

    def first_guess(self, y: Floats) -> Floats:
        return (y + 0.5) / 2


@dataclass(frozen=True)
class Poisson(Discrete):
    """y is a count whose variance equals its mean μ. The loss is μ − y log μ + log y!."""

    family, label, link = "poisson", "Poisson", LOG
    regression = "Poisson regression"
    requirement, largest = "a whole number from 0 to 10¹⁵", math.inf

    def allows(self, y: Floats) -> NDArray[np.bool_]:
        allowed: NDArray[np.bool_] = (y >= 0) & (y <= MAX_COUNT) & (y == np.floor(y))
        return allowed

    def _excess(self, y: Floats, eta: Floats) -> Floats:
        # The textbook form subtracts numbers of size y log y, which leaves no digits for a huge count.
        gap = eta - np.log(np.maximum(y, 1))
        return np.where(y == 0, np.exp(eta), y * (np.expm1(gap) - gap))

    def least_nll(self, y: Floats) -> Floats:
        large = np.maximum(y, 1)
        stirling = np.log(2 * np.pi * large) / 2 + 1 / (12 * large)
        return np.where(y > 2000, stirling, gammaln(y + 1) - xlogy(y, y) + y)

    def derivatives(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        mean = np.exp(eta)
        return mean - y, mean

    def variance(self, mean: Floats) -> Floats:
        return mean

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(y < 0, 0.0, pdtr(np.maximum(y, 0), mean))

    @quietly()
    def quantile(self, p: float, mean: Floats) -> Floats:
        """The Cornish-Fisher approximation, corrected a count at a time. It takes a mean of any size."""
        z = ndtri(p)
        y: Floats = np.maximum(np.round(np.sqrt(mean) * (np.sqrt(mean) + z) + (z * z - 1) / 6), 0)
        for _ in range(20):
            step = np.where(mean < 1e6, 1.0 * (self.cdf(y, mean) < p) - (self.cdf(y - 1, mean) >= p), 0)
            if not step.any():
                break
            y += step
        return y

    def _draw(self, rng: np.random.Generator, mean: Floats) -> ArrayLike:
        return rng.poisson(mean)

    def first_guess(self, y: Floats) -> Floats:
        return y + 0.5

    def prediction_limit(self, p: float, eta: Floats, errors: Floats) -> Floats:
        """The noise and the error of η are independent, so their variances add, and not their sizes."""
        noise = np.exp(-(eta + abs(ndtri(p)) * errors) / 2)
        return super().prediction_limit(p, eta, errors**2 / (np.hypot(errors, noise) + noise + 1e-300))


DISCRETE_FAMILIES: dict[str, type[Discrete]] = {each.family: each for each in (Bernoulli, Poisson)}
