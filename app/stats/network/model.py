"""A network with one hidden layer: f(x) = b + Σ vⱼ tanh(wⱼ x + cⱼ), in standardised x and y."""

import random
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from whysquared.errors import InputError
from whysquared.stats.arrays import EPSILON, Floats, as_predictors, quietly

FIRST_STEEPNESS = 2.0
FIRST_HEIGHT = 0.1


@dataclass(frozen=True)
class Scaling:
    """Takes values to a centre of 0 and a spread of 1, so that training is the same in any units."""

    centre: float
    spread: float

    @classmethod
    def of(cls, values: Floats, robust: bool = False) -> Self:
        """A robust scaling ignores outliers, which would leave the other values almost equal."""
        if not robust:
            return cls(float(values.mean()), float(values.std()))
        median = float(np.median(values))
        # For Gaussian values this is also the standard deviation.
        spread, plain = float(np.quantile(np.abs(values - median), 0.8)) / 1.2816, float(values.std())
        return cls(median, spread if spread > EPSILON * plain else plain)

    def standard(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread


def layers(weights: Floats, units: int) -> tuple[Floats, Floats]:
    """Views of the weights: a row (w, c) for each hidden unit, and a row (v₁, v₂, …, b) for each output."""
    return weights[: 2 * units].reshape(units, 2), weights[2 * units :].reshape(-1, units + 1)


def first_weights(x: Floats, units: int, outputs: int, seed: int) -> Floats:
    """Each unit starts in its own share of the x values, and the curve starts almost flat.

    Stored links depend on the order of these draws. Python promises that `random()` never changes.
    """
    source = random.Random(seed)
    place, steepness, height = np.reshape([source.random() for _ in range(3 * units)], (3, units))
    weights = np.zeros(2 * units + outputs * (units + 1))
    hidden, output = layers(weights, units)
    hidden[:, 0] = FIRST_STEEPNESS * (0.5 + steepness)
    hidden[:, 1] = -hidden[:, 0] * np.quantile(x, (np.arange(units) + place) / units)
    output[0, :units] = FIRST_HEIGHT * (2 * height - 1)
    return weights


def one_predictor(x: Floats, field: str) -> Floats:
    if len(x) > 1:
        raise InputError(field, "a network takes only one predictor, so this must be a list of numbers")
    values: Floats = x[0]
    return values


@dataclass(frozen=True, eq=False)
class Network:
    weights: Floats
    units: int
    x_scaling: Scaling
    y_scaling: Scaling

    @quietly()
    def __call__(self, x: ArrayLike) -> tuple[Floats, Floats | None]:
        """f(x), and σ(x) if there is a second output, in the units of y."""
        hidden, output = layers(self.weights, self.units)
        standard = self.x_scaling.standard(one_predictor(as_predictors(x), "x"))
        f, *second = output[:, :-1].dot(np.tanh(hidden[:, :1] * standard + hidden[:, 1:])) + output[:, -1:]
        centre, spread = self.y_scaling.centre, self.y_scaling.spread
        return centre + spread * f, spread * np.exp(second[0]) if second else None
